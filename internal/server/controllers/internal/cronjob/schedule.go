package cronjob

import (
	"errors"
	"strings"
	"time"
	_ "time/tzdata" // for a machine without a zone database

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"
)

// schedule gives its times in the zone of a CronJob. Without one that is UTC, as on most clusters.
type schedule struct {
	times cron.Schedule
	zone  *time.Location
}

func scheduleOf(spec *batchv1.CronJobSpec) (s schedule, err error) {
	if !strings.Contains(spec.Schedule, " ") && strings.Contains(spec.Schedule, "TZ=") { // the parser would panic
		return s, errors.New("it has a time zone and no times")
	}
	if s.zone, err = time.LoadLocation(ptr.Deref(spec.TimeZone, "UTC")); err == nil {
		s.times, err = cron.ParseStandard(spec.Schedule)
	}
	return s, err
}

// Next returns the first time after t, or the zero time if there is none.
func (s schedule) Next(t time.Time) time.Time { return s.times.Next(t.In(s.zone)) }

// latest returns the last time after since that is not after now, or the zero time.
func (s schedule) latest(since, now time.Time) (last time.Time) {
	if every, ok := s.times.(cron.ConstantDelaySchedule); ok {
		if passed := now.Sub(since).Truncate(every.Delay); passed > 0 {
			return since.Add(passed).In(s.zone)
		}
		return last
	}
	// Looking back ever further is quick, however many runs were missed.
	for back, from := time.Minute, now; last.IsZero() && from.After(since); back = min(back*2, 365*24*time.Hour) {
		if from = from.Add(-back); from.Before(since) {
			from = since
		}
		for t := s.Next(from); !t.IsZero() && !t.After(now); t = s.Next(t) {
			last = t
		}
	}
	return last
}
