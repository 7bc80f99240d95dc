// Package rules says what a kind's rules look like, and holds what the rules of all
// API groups share. The rules themselves are in a package for each group.
package rules

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/diff"
	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
	"github.com/kuberules/kuberules/internal/rules/meta"
)

// Object is a pointer to a typed API object.
type Object interface {
	runtime.Object
	metav1.ObjectMetaAccessor
	metav1.Object
}

// Kind is what the server does with objects of the type P, in groups by who reads them.
// Any function but Meta may be nil. For a new object, old is nil.
type Kind[P any] struct {
	// Meta says how a release checks the metadata.
	Meta func(*feature.Set) meta.Kind

	Write[P]
	Storage[P]
	Diff[P]
	Text

	// Status and Scale are nil for a kind without that subresource.
	Status *Status[P]
	Scale  *Scale[P]
	// Parts are the other subresources that write to the object, by name.
	Parts map[string]*Part[P]
	// Pods returns the pods that obj stands for. It is nil for a kind that has none.
	Pods func(obj P) Pods
}

// Write is read by package request, in the order of the fields. That package does the rest:
// it resets the status of a new object, keeps the old one on an update, drops the fields of
// package newer whose gates are off, checks the metadata, and counts the generation.
type Write[P any] struct {
	// Readable returns what keeps the server from decoding obj, though its JSON has the right types.
	Readable func(obj P) *field.Error
	// Default changes obj as the server does on reading it from a request. DefaultOld does so
	// for one from its store, and is Default if it is nil.
	Default, DefaultOld func(on *feature.Set, obj P)
	// NormalizeForOwnership rewrites a copy of obj before its managedFields are computed.
	// It is for the annotations that the server reads into fields and writes anew.
	NormalizeForOwnership func(on *feature.Set, obj P)
	// NewGeneration reports a change that counts as a generation though the stored spec may
	// not show it. It is asked before Prepare.
	NewGeneration func(obj, old P) bool
	// Prepare drops the fields of disabled gates, and sets what the server sets before it validates.
	// If it reports errors, they are the only ones.
	Prepare func(c *report.Collector, obj, old P)
	// Validate reports errors.
	Validate func(c *report.Collector, obj, old P)
	// Warn reports the server's warnings, and advice. obj may be invalid.
	Warn func(c *report.Collector, obj, old P)
	// Breaches reports where obj breaks the API reference.
	Breaches func(c *report.Collector, obj P)
	// Store sets what the server sets in an object that it has accepted.
	Store func(c *report.Collector, obj, old P)

	// Ungated are the paths under which the fields of package newer are kept though their gates are off.
	Ungated []string
	// AsSent is set if Validate and Warn take objects without Default and Prepare, and
	// change nothing. Package validation can then judge one without copying it.
	AsSent bool
	// Derived reports whether a controller of the cluster made obj from another object.
	// Strict lets it pass: its faults cannot be mended where they show.
	Derived func(obj P) bool
}

// Storage is read by whoever keeps an object after a write.
type Storage[P any] struct {
	// Identify copies the uid and the creationTimestamp of obj to wherever else the server puts them.
	Identify func(obj P)
	// Anonymize takes the uid out again, for a stored object that is to be judged as a new one.
	Anonymize func(obj P)
	// DropPlaceholders removes what stands in a stored object for the uid that only a server
	// could give it, so that it can be sent again. It reports whether there was any.
	DropPlaceholders func(obj P) bool
	// Settle adds to a stored object what a running cluster does and a dry run does not, as
	// far as that bears on the update to next.
	Settle func(stored, next P)
}

// Diff is read by whoever says what a write would change.
type Diff[P any] struct {
	// Inherit copies into desired what the cluster has set in live and a diff is blind to.
	Inherit func(desired, live P)
	// Counter is the key of an annotation in which the server counts changes. A diff leaves it out.
	Counter string
	// Compare replaces a diff's comparison of all but the metadata and the status.
	Compare func(d *diff.Differ, desired, live P)
	// Consequences says what follows once obj, as stored, has replaced old: by a deletion
	// and a create if c has frozen paths. For a deletion alone, obj is nil.
	Consequences func(c *report.Collector, obj, old P) Consequences
	// RollsOnUpgrade reports whether pods are replaced though nothing is written, because
	// the cluster to reads in its own way what the cluster from has stored.
	RollsOnUpgrade func(from, to *report.Collector, stored, read P) bool
}

// Text is read by whoever shows an object, or finds a field in its file.
type Text struct {
	// Confidential names the top-level fields whose values no text may show.
	Confidential []string
	// Shorthands names, for a top-level map, the field whose entries Default moves into it.
	Shorthands map[string]string
}

// Settle gives these for an allocated address. They are reserved for documentation, so no Service has them.
const (
	StandInV4 = "192.0.2.1"
	StandInV6 = "2001:db8::1"
)

// Status is what the server does with an update of the status subresource. All but the
// metadata and the status is the old object's by then.
type Status[P any] struct {
	// Copy sets the status of to. It may share memory with from, and must not be nil.
	Copy func(to, from P)
	// Meta replaces the kind's own, whose name would not be checked again.
	Meta func(*feature.Set) meta.Kind
	// KeepsMetadata is set if the server ignores the metadata that was sent.
	KeepsMetadata bool
	// ReadOnCreate is set if the kind's Prepare gets a new object's status as sent, and replaces it.
	ReadOnCreate bool
	// KeptOnCreate is set if a new object is stored with the status that it brings.
	KeptOnCreate bool
	// Ungated is [Write.Ungated] for an update of the status.
	Ungated []string

	Prepare  func(c *report.Collector, obj, old P)
	Validate func(c *report.Collector, obj, old P)
	Warn     func(c *report.Collector, obj, old P)
	Breaches func(c *report.Collector, obj P)
}

// Pods describes the pods of a workload, or a pod itself. It shares the object's memory.
type Pods struct {
	// Field is the path of Template, such as "spec.template". It is empty for a pod.
	Field    string
	Template *corev1.PodTemplateSpec
	// Selector is nil if the object has none.
	Selector *metav1.LabelSelector
	// Claims are the templates of the claims that each pod gets as volumes.
	Claims []corev1.PersistentVolumeClaim
	// Unmade is set if no controller makes pods of Template.
	Unmade bool
}
