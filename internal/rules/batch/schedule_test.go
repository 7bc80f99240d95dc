package batch_test

import (
	"testing"

	"github.com/kuberules/kuberules/internal/request"
	"github.com/kuberules/kuberules/internal/testing/ruletest"
)

func TestSchedule(t *testing.T) {
	ruletest.Run(t, cronJob, []ruletest.Case{
		{Reason: "a word", Set: `spec: {schedule: "@daily", timeZone: Europe/Paris}`},
		{Reason: "no seconds", Set: `spec: {schedule: "0 30 2 * * *"}`, Want: []string{"Invalid spec.schedule"}},
		{
			Reason: "a zone has its own field",
			Set:    `spec: {schedule: "TZ=UTC @daily"}`,
			Want:   []string{"Invalid spec.schedule"},
			Says:   "spec.timeZone",
		},
		{
			Reason: "an old one may stay", Op: request.Update,
			Old:  `spec: {schedule: "TZ=UTC @daily"}`,
			Want: []string{"server/zone-in-schedule spec.schedule"},
		},
		{Reason: "package cron would panic", Op: request.Update, Old: "spec: {schedule: TZ=UTC}", Want: []string{"Invalid spec.schedule"}},
		{Reason: "and here too", Op: request.Update, Old: "spec: {schedule: TZ=UTC TZ=UTC}", Want: []string{"Invalid spec.schedule"}},
		{Reason: "a file that only some machines have", Set: "spec: {timeZone: localtime}", Want: []string{"Invalid spec.timeZone"}},
		{Reason: "some file systems ignore case", Set: "spec: {timeZone: europe/paris}", Want: []string{"Invalid spec.timeZone"}},
		{Reason: "a part of a name", Set: "spec: {timeZone: Europe}", Want: []string{"Invalid spec.timeZone"}},
	})
}
