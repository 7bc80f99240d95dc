package bundle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kuberules/kuberules/bundle/internal/substitute"
	"github.com/kuberules/kuberules/cluster"
	"github.com/kuberules/kuberules/internal/codec/directory"
	"github.com/kuberules/kuberules/internal/kinds/allkinds"
	"github.com/kuberules/kuberules/internal/options"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/value/names"
)

// Checker says how to check an install. Its zero value is ready, and answers for the newest known release.
type Checker struct {
	// Cluster is where the install goes.
	Cluster cluster.Config
	// NewerCluster says that the real cluster is of a later release than Cluster, as [cluster.Nearest]
	// tells. A field or an API version that Cluster does not know is then only a warning.
	NewerCluster bool
	// Namespace is that of the objects which name none. Empty means "default", though in a
	// kustomization or beside Flux or Argo CD such an object may meet a reference from any namespace.
	Namespace string
	// Strict refuses what the API reference forbids, and warns of every reference to
	// something that is neither in the install nor built in.
	Strict bool
	// Silence turns off the warnings of these [Rules].
	Silence []string
	// FailOn makes the warnings and notes of these [Rules] fail the check: see [Report.Failed].
	// It also takes [FailOnWarning] and [FailOnNotJudged].
	FailOn []string
	// Variables are filled in for ${NAME}, as Flux does. A value with any other is not judged.
	Variables map[string]string
	// Exclude passes over the files and folders whose paths end in one of these
	// patterns of [path.Match], such as "*.test.yaml" or "overlays/dev".
	Exclude []string

	// Existing is what the cluster has already, such as the output of "kubectl get crds -o json".
	// Those objects are not judged. They satisfy references, and their definitions are used.
	Existing []Input

	// Via is the tool that sends the install. Without one, what every tool fails on is an
	// error, and what only some fail on is a warning that names them.
	Via Tool
	// From is the install that this one replaces, if any. An object that both have
	// is judged as an update of the old one as stored.
	From []Input
	// FromCluster, if set, is the cluster before its move to Cluster.
	FromCluster *cluster.Config

	// Stored, if set, is called with each accepted object as it would be stored when
	// new, in order. A Secret's values are replaced.
	Stored func(*unstructured.Unstructured)
}

// Check reads the inputs as one install, on all processors. Whatever is wrong with them
// is in the report, an unreadable file too. The error is for a field of c that makes no
// sense, such as a rule that does not exist.
func (c Checker) Check(inputs ...Input) (Report, error) {
	if err := c.validate(); err != nil {
		return Report{}, err
	}
	r := newRun(c)
	r.readExisting()
	r.readOld()
	r.readNew(inputs)
	r.runPlugins()
	r.compareObjects()
	r.reportRedefinitions()
	// Files without any object usually come from a command that has failed, and remove nothing.
	if len(r.members)+r.report.Kustomizations > 0 || !slices.ContainsFunc(inputs, func(in Input) bool { return in.name() != "" }) {
		r.reportRemoved()
	}
	r.reportUnusedSilences()
	r.countUnresolved()
	r.report.Findings, r.report.Notes = mergeOverlays(r.report.Findings), mergeOverlays(r.report.Notes)
	r.applyGate()
	return r.report, nil
}

func (c *Checker) validate() error {
	if c.Namespace != "" && !names.IsDNSLabel(c.Namespace) {
		return fmt.Errorf("%.80q cannot be a namespace: use up to 63 lower-case letters, digits and inner dashes", c.Namespace)
	}
	if err := report.CheckRuleNames(c.Silence, Rules()); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(c.Variables)) {
		if !substitute.IsName(name) {
			return fmt.Errorf("%.80q cannot be a variable: use letters, digits and underscores", name)
		}
	}
	return cmp.Or(c.checkFailOn(), c.Via.check(), c.filter().Check())
}

func (c *Checker) filter() directory.Filter {
	return directory.Filter{Exclude: c.Exclude, Tools: true, Kustomizations: true}
}

func (c *Checker) namespace() string { return cmp.Or(c.Namespace, metav1.NamespaceDefault) }

func (c *Checker) silences(rule string) bool { return slices.Contains(c.Silence, rule) }

// optionsFor returns the settings of a request to a cluster.
func (c *Checker) optionsFor(target cluster.Config) options.Set {
	opts := options.Set{Silenced: c.Silence, Strict: c.Strict, ObjectPaths: true, AllKinds: true}
	opts.Choose(feature.Set(target))
	opts.Kinds = allkinds.For(opts.Features.Release())
	return opts
}
