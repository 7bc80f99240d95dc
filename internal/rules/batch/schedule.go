package batch

import (
	_ "embed" // for zones
	"errors"
	"fmt"
	"strings"

	"github.com/robfig/cron/v3"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
)

//go:generate go run ../../testing/cmd/zonegen $GOROOT/lib/time/zoneinfo.zip zones.txt

// zones has the names in the IANA time zone database, one a line. Package time would
// ask the machine that it runs on.
//
//go:embed zones.txt
var zones string

func knownZone(name string) bool {
	for line := range strings.Lines(zones) {
		if strings.TrimSpace(line) == name {
			return true
		}
	}
	return false
}

// hasZone reports whether the server takes a schedule to name a time zone.
func hasZone(schedule string) bool { return strings.Contains(schedule, "TZ") }

// checkSchedule checks when a CronJob runs. For a new one, old is empty.
func checkSchedule(c *report.Collector, p *report.Path, spec, old *batchv1.CronJobSpec) {
	if at := p.Child("schedule"); c.Present(at, spec.Schedule, `a schedule such as "30 2 * * *"`) {
		if err := readSchedule(spec.Schedule); err != nil {
			c.Invalid(at, spec.Schedule, `give minute, hour, day, month and weekday, as in "30 2 * * *", or a word such as "@daily": %s`, report.Printable(err.Error()))
		}
		if hasZone(spec.Schedule) && (!hasZone(old.Schedule) || spec.TimeZone != nil) {
			c.Invalid(at, spec.Schedule, "give the time zone only in spec.timeZone")
		}
	}
	if zone := spec.TimeZone; zone != nil && !ptr.Equal(zone, old.TimeZone) && !knownZone(*zone) {
		c.Invalid(p.Child("timeZone"), *zone, `use a name from the IANA time zone database, such as "Europe/Paris" or "Etc/UTC", or remove it`)
	}
}

// readSchedule takes a leading time zone off itself: package cron would look it up
// on this machine, and panics if nothing follows it.
func readSchedule(schedule string) error {
	if rest, ok := cutZone(schedule); ok {
		zone, times, _ := strings.Cut(rest, " ")
		if zone != "" && zone != "Local" && !knownZone(zone) {
			return fmt.Errorf("there is no time zone %q", zone)
		}
		schedule = strings.TrimSpace(times)
	}
	if _, ok := cutZone(schedule); ok {
		return errors.New("it has two time zones")
	}
	_, err := cron.ParseStandard(schedule)
	return err
}

// cutZone returns what follows "TZ=" or "CRON_TZ=" at the start of a schedule.
func cutZone(schedule string) (rest string, found bool) {
	return strings.CutPrefix(strings.TrimPrefix(schedule, "CRON_"), "TZ=")
}
