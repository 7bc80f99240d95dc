// Package writes keeps a log of a cluster's writes, and finds the hot loops among them.
package writes

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberules/kuberules/internal/diff"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/server"
	"github.com/kuberules/kuberules/internal/value/lists"
)

const kept = 2000

// Log holds the last writes. It works out their fields only when it is read.
type Log struct {
	now   func() time.Time
	start time.Time

	mu      sync.Mutex
	entries []entry // a ring
	count   int
}

type entry struct {
	Line
	before, after *server.Object
}

// Line is fakecluster.Write, which documents the fields.
type Line struct {
	At                              time.Duration
	User, Manager                   string
	Verb, Resource, Namespace, Name string
	Changed                         bool
	Fields                          []string
	Err                             error
}

// NewLog returns an empty log that starts now.
func NewLog(now func() time.Time) *Log { return &Log{now: now, start: now()} }

// Note adds a write.
func (l *Log) Note(a server.Attempt) {
	e := entryOf(a)
	e.At = l.now().Sub(l.start)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.count < kept {
		l.entries = append(l.entries, e)
	}
	// A write is noted after its commit, and one that it has caused may get here first.
	at := l.count
	for ; at > max(l.count-kept+1, 0) && l.entries[(at-1)%kept].follows(e); at-- {
		later := l.entries[(at-1)%kept]
		e.At, l.entries[at%kept] = min(e.At, later.At), later
	}
	l.entries[at%kept] = e
	l.count++
}

// follows reports whether both have stored an object, and e has done so later.
func (e entry) follows(other entry) bool {
	if !e.Changed || !other.Changed || e.after == nil || other.after == nil {
		return false
	}
	own, _ := strconv.ParseUint(e.after.Typed.GetResourceVersion(), 10, 64) // the store's are numbers
	others, _ := strconv.ParseUint(other.after.Typed.GetResourceVersion(), 10, 64)
	return own > others
}

func entryOf(a server.Attempt) entry {
	r := a.Request
	e := entry{before: a.Old, after: a.New, Line: Line{
		Manager: a.Manager, Verb: string(r.Verb), Resource: path.Join(r.Resource.GroupResource().String(), r.Subresource),
		Namespace: r.Namespace, Name: r.Name, Changed: a.Changed, Err: a.Err,
	}}
	if r.User != nil {
		e.User = r.User.Username
	}
	if e.Name == "" && a.New != nil {
		e.Name = a.New.Typed.GetName()
	}
	if status, ok := a.Err.(apierrors.APIStatus); e.Name == "" && ok && status.Status().Details != nil {
		e.Name = status.Status().Details.Name
	}
	return e
}

// Lines returns the writes that are kept, and the number of earlier ones.
func (l *Log) Lines() (lines []Line, dropped int) {
	l.mu.Lock()
	oldest := l.count % max(len(l.entries), 1)
	entries, count := slices.Concat(l.entries[oldest:], l.entries[:oldest]), l.count
	l.mu.Unlock()
	return lists.Map(entries, entry.line), count - len(entries)
}

func (e entry) line() Line {
	if e.Changed && e.before != nil && e.after != nil {
		var d diff.Differ
		d.CompareJSON(nil, content(e.before), content(e.after))
		e.Fields = lists.Map(d.Changes, func(c diff.Change) string { return c.Path })
	}
	return e.Line
}

// content returns o as JSON values, without the fields that change as a result of other changes.
func content(o *server.Object) map[string]any {
	whole, _ := o.Unstructured() // it has been JSON
	for _, field := range []string{"resourceVersion", "generation", "managedFields"} {
		unstructured.RemoveNestedField(whole.Object, "metadata", field)
	}
	delete(whole.Object, "apiVersion")
	return whole.Object
}

func (l Line) String() string {
	outcome := ""
	switch {
	case l.Err != nil:
		// The reason alone, as a message may quote a Secret.
		outcome = ": failed with " + cmp.Or(string(apierrors.ReasonForError(l.Err)), "an error")
	case !l.Changed:
		outcome = ": no change"
	case len(l.Fields) > 0:
		outcome = ": " + firstFew(l.Fields)
	}
	return report.Printable(fmt.Sprintf("%v %s: %s %s%s", l.At, l.writer(), l.Verb, l.object(), outcome))
}

func (l Line) writer() string {
	if l.User == "" {
		return cmp.Or(l.Manager, "the cluster")
	}
	return strings.TrimPrefix(l.Manager+" as "+l.User, " as ")
}

func (l Line) object() string { return l.Resource + " " + path.Join(l.Namespace, l.Name) }

func firstFew(names []string) string { return lists.JoinFirst(names, 6, ", ") }
