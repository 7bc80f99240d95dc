package bundle

import (
	"fmt"
	"io"
	"iter"

	"github.com/kuberules/kuberules/bundle/internal/install"
	"github.com/kuberules/kuberules/bundle/internal/upgrade"
	"github.com/kuberules/kuberules/internal/codec"
	"github.com/kuberules/kuberules/internal/options"
)

// run is the state of one check. Its documents are judged in parallel, and then taken
// in here in their order.
type run struct {
	Checker
	opts   options.Set
	tools  []upgrade.Tool
	report Report

	old        oldInstall
	existing   []*existingObject
	candidates []*candidate

	definitions definitions
	// customResources are the install's, if it has any definition.
	customResources []*verdict

	members []member
	// defined has each object of the file that is being read.
	defined map[objectKey]*codec.Source
	reading *file
	strays  []stray
	// withFilters are the objects that silence a rule or have an unresolved value.
	withFilters []subject
	// incomplete are the kustomizations of which a part is left out.
	incomplete []*file
}

// objectKey tells a Helm hook from another object of its name, which is made at another time.
type objectKey struct {
	install.ID
	hook string
}

func newRun(c Checker) *run {
	return &run{
		Checker: c,
		tools:   toolsNamed(c.Via),
		opts:    c.optionsFor(c.Cluster),
		report:  Report{BySchema: map[string]int{}, NotJudged: map[string]int{}, Undefined: map[string]int{}, PassedOver: map[string]int{}},
	}
}

func (r *run) readNew(inputs []Input) {
	files := newOpener(&r.Checker)
	for v := range r.paired(r.withCustomResources(codec.Map(files.open(inputs), &r.opts, r.judge))) {
		r.take(v)
	}
	for _, file := range files.passedOver {
		r.report.passOver(file.Path, file.Reason)
	}
	r.settleStrays()
	for kind, n := range files.untyped {
		r.report.NotJudged[kind] += n
	}
	r.reportBuilds(files.builds)
}

// readEach reads the inputs one by one, and reports those of which read finds nothing. A command
// that fails inside <(...) leaves an empty file, and no exit status.
func (r *run) readEach(inputs []Input, ifEmpty string, read func(iter.Seq2[*file, io.Reader]) (found bool)) {
	files := newOpener(&r.Checker)
	for _, in := range inputs {
		repeats := files.repeats
		if !read(files.open([]Input{in})) && files.repeats == repeats && in.name() != "" {
			r.report.Unreadable++
			r.add(Finding{File: in.name(), Severity: Error, Rule: ruleUnreadable, Message: ifEmpty})
		}
	}
}

func (r *run) take(v *verdict) {
	switch v.outcome {
	case unreadable:
		r.report.Unreadable++
	case noObject:
		r.strays = append(r.strays, stray{v.file, v.findings, len(r.report.Findings)})
		return
	case otherKind:
		r.report.NotJudged[v.shown(v.kind)]++
		if v.undefined != "" {
			r.report.Undefined[v.undefined]++
		}
	case refused:
		r.report.Refused++
		r.report.Judged++
	case accepted:
		r.report.Judged++
	}
	if v.bySchema {
		r.report.BySchema[v.kind]++
	}
	r.add(v.findings...)
	if v.stored != nil {
		r.Stored(v.stored)
	}
	if v.object == nil {
		return
	}

	v.file.hasObject = v.file.hasObject || v.name != ""
	r.checkDuplicate(v)
	r.keepFilter(v)
	if v.candidate != nil && v.outcome == accepted {
		r.candidates = append(r.candidates, v.candidate)
	}
	r.members = append(r.members, member{v.subject, v.object})
}

func (r *run) add(findings ...Finding) {
	for _, f := range findings {
		switch {
		case r.silences(f.Rule):
		case f.Severity == Note:
			r.report.Notes = append(r.report.Notes, f)
		default:
			r.report.Findings = append(r.report.Findings, f)
		}
	}
}

// checkDuplicate finds an object that one file gives twice. Separate files may be overlays.
func (r *run) checkDuplicate(v *verdict) {
	if v.object.Name == "" || v.file.built != nil {
		return
	}
	if v.file != r.reading {
		r.reading, r.defined = v.file, map[objectKey]*codec.Source{}
	}
	key := objectKey{v.object.ID, v.lifecycle.hook}
	first, repeated := r.defined[key]
	if !repeated {
		r.defined[key] = v.source
		return
	}
	where := "before"
	if !v.file.values {
		where = fmt.Sprint("at line ", first.Position("").Line)
	}
	r.add(v.subject.findings([]remark{r.repeatedObject(v, where)})...)
}
