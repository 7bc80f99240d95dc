package bundle

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kuberules/kuberules/bundle/internal/kustomize"
	"github.com/kuberules/kuberules/internal/codec/directory"
	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/request"
)

// Input is some of the objects of an install. The zero value holds none.
type Input struct {
	paths   []string
	objects []runtime.Object
	stream  *file
	reader  io.Reader
}

// Files stands for manifests of any name, and for the .yaml, .yml and .json files under
// directories. There it passes over what is hidden, and the files of Helm that are not whole
// objects. A file that is reached twice is read once.
//
// Each kustomization that no other one uses is built, without the network or any plugin,
// and is an install of its own. The library of kustomize writes its warnings of deprecated
// fields to [os.Stderr].
func Files(paths ...string) Input { return Input{paths: slices.Clone(paths)} }

// Stream stands for the manifests in r, which a check uses up. Findings have name as their file.
func Stream(name string, r io.Reader) Input {
	if r == nil {
		return Input{stream: &file{name: name, err: errors.New("the reader is nil")}, reader: strings.NewReader(placeholder)}
	}
	return Input{stream: &file{name: name}, reader: r}
}

// Objects stands for Go values or their lists, typed or unstructured, which are not changed.
// Those of a kind that package admission does not take need their apiVersion and kind,
// if others are to find them.
func Objects(objects ...runtime.Object) Input { return Input{objects: slices.Clone(objects)} }

// file is where some documents come from.
type file struct {
	name string
	// within is the path below the directory in which the file was found, if it was.
	within string
	// built is set for a kustomization, whose documents are its output.
	built *kustomize.Build
	// values is set for Go values, which have no positions.
	values bool
	// err says why there are no documents.
	err error
	// hasObject is set once a document with a kind and a name is taken.
	hasObject bool
}

// kustomization returns what tells that of f from the others in the old and the new install, or "" if f is none.
func (f *file) kustomization() string {
	if f.built == nil {
		return ""
	}
	return "./" + f.within
}

// opener opens the files of one install, and counts what it leaves closed.
type opener struct {
	filter directory.Filter

	seen       map[string]bool
	repeats    int // files that were reached again
	passedOver []PassedOverFile
	untyped    map[string]int // Go values that do not say their kind, by type

	tree   kustomize.Tree
	builds []*file
}

func newOpener(c *Checker) *opener {
	return &opener{filter: c.filter(), seen: map[string]bool{}, untyped: map[string]int{}}
}

type yieldFile = func(*file, io.Reader) bool

// open yields each file while it is open.
func (o *opener) open(inputs []Input) iter.Seq2[*file, io.Reader] {
	return func(yield yieldFile) {
		for _, in := range inputs {
			if in.stream != nil && !yield(in.stream, in.reader) || !o.openValues(in.objects, yield) {
				return
			}
			for _, path := range in.paths {
				if !o.openPath(path, yield) {
					return
				}
			}
		}
	}
}

func (o *opener) openPath(path string, yield yieldFile) bool {
	files, builds := o.buildKustomizations(o.filter.List(path).Files)
	for _, found := range files {
		key, _ := filepath.Abs(found.Path) // without a working directory, no relative path opens
		switch {
		case found.PassedOver != "":
			o.passedOver = append(o.passedOver, PassedOverFile{found.Path, found.PassedOver})
		case o.seen[key]:
			o.repeats++
		case !o.openFile(found, builds[found.Path], yield):
			return false
		default:
			o.seen[key] = true
		}
	}
	return true
}

func (o *opener) openFile(found directory.File, built *kustomize.Build, yield yieldFile) bool {
	if built != nil {
		return o.openBuild(found, built, yield)
	}
	f := &file{name: found.Path, within: found.Within, err: found.Err}
	if f.err != nil {
		return yieldFailed(f, yield)
	}
	var r *os.File
	if r, f.err = os.Open(f.name); f.err != nil {
		return yieldFailed(f, yield)
	}
	defer r.Close() //nolint:errcheck // only read
	return yield(f, r)
}

// placeholder is the one document of a file that has failed, by which its error keeps its place among the findings.
const placeholder = "{}"

func yieldFailed(f *file, yield yieldFile) bool { return yield(f, strings.NewReader(placeholder)) }

// openValues sends each value as a client would: as JSON.
func (o *opener) openValues(objects []runtime.Object, yield yieldFile) bool {
	f := &file{values: true}
	var failed []error
	for i, obj := range objects {
		text, err := marshal(obj)
		switch {
		case errors.Is(err, errUntyped) && meta.IsListType(obj):
			if items, _ := meta.ExtractList(obj); !o.openValues(items, yield) { // it is a list
				return false
			}
		case errors.Is(err, errUntyped):
			o.untyped[reflect.Indirect(reflect.ValueOf(obj)).Type().Name()]++
		case err != nil:
			failed = append(failed, fmt.Errorf("the object at index %d: %w", i, err))
		case !yield(f, bytes.NewReader(text)):
			return false
		}
	}
	return !slices.ContainsFunc(failed, func(err error) bool { return !yieldFailed(&file{values: true, err: err}, yield) })
}

var errUntyped = errors.New("no kind")

func marshal(obj runtime.Object) ([]byte, error) {
	if request.IsNil(obj) {
		return nil, errors.New("it is nil")
	}
	stated := obj.GetObjectKind().GroupVersionKind()
	if _, isUnstructured := obj.(runtime.Unstructured); isUnstructured || stated.Kind != "" && stated.Version != "" {
		return json.Marshal(obj)
	}
	// Typed clients leave apiVersion and kind empty.
	kind := kinds.BuiltIn().Of(obj)
	if kind == nil {
		return nil, errUntyped
	}
	obj = obj.DeepCopyObject()
	obj.GetObjectKind().SetGroupVersionKind(kind.GroupVersionKind)
	return json.Marshal(obj)
}

// name returns the stream's name or the first path, and is empty for Go values.
func (in Input) name() string {
	switch {
	case in.stream != nil:
		return in.stream.name
	case len(in.paths) > 0:
		return in.paths[0]
	}
	return ""
}
