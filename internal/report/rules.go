package report

import "strings"

//go:generate go run ../testing/cmd/rulegen zz_generated.rules.go

// A Rule is a kind of warning, written "source/name". Names are promised to
// users, and listed in docs/rules.md.
type Rule string

// What the API server warns of.
const (
	BareFinalizer        Rule = "server/bare-finalizer"
	DeprecatedAnnotation Rule = "server/deprecated-annotation"
	DeprecatedNodeLabel  Rule = "server/deprecated-node-label"
	DeprecatedValue      Rule = "server/deprecated-value"
	DeprecatedVersion    Rule = "server/deprecated-version"
	DeprecatedVolume     Rule = "server/deprecated-volume"
	EmptyProjection      Rule = "server/empty-projection"
	FractionalBytes      Rule = "server/fractional-bytes"
	HiddenEnv            Rule = "server/hidden-env"
	HostIPWithoutPort    Rule = "server/host-ip-without-port"
	IPSpelling           Rule = "server/ip-spelling"
	IgnoredField         Rule = "server/ignored-field"
	KeyPair              Rule = "server/key-pair"
	ManyCompletions      Rule = "server/many-completions"
	NegativeGracePeriod  Rule = "server/negative-grace-period"
	NegativeHistoryLimit Rule = "server/negative-history-limit"
	NodeLabelValue       Rule = "server/node-label-value"
	NotAHostName         Rule = "server/not-a-host-name"
	NullSelector         Rule = "server/null-selector"
	OverlappingPaths     Rule = "server/overlapping-paths"
	OverlappingPorts     Rule = "server/overlapping-ports"
	PullSecretName       Rule = "server/pull-secret-name"
	RatchetedRule        Rule = "server/ratcheted-rule"
	RepeatedHostAlias    Rule = "server/repeated-host-alias"
	RepeatedOwner        Rule = "server/repeated-owner"
	RequestAboveLimit    Rule = "server/request-above-limit"
	SharedPortName       Rule = "server/shared-port-name"
	TokenInContext       Rule = "server/token-in-context"
	UnknownField         Rule = "server/unknown-field"
	UnknownFormat        Rule = "server/unknown-format"
	ZoneInSchedule       Rule = "server/zone-in-schedule"
)

// What the API reference demands and the server lets through.
const (
	AppProtocol      Rule = "reference/app-protocol"
	ClaimNotMounted  Rule = "reference/claim-not-mounted"
	ConditionReason  Rule = "reference/condition-reason"
	ConditionStatus  Rule = "reference/condition-status"
	ConditionType    Rule = "reference/condition-type"
	ReadyAndNotReady Rule = "reference/ready-and-not-ready"
	RepeatedEntry    Rule = "reference/repeated-entry"
	RepeatedPortName Rule = "reference/repeated-port-name"
	ResourceName     Rule = "reference/resource-name"
	ServiceName      Rule = "reference/service-name"
)

// What is stored, and then cannot work or will hurt.
const (
	ClaimRefused           Rule = "advice/claim-refused"
	DroppedField           Rule = "advice/dropped-field"
	EmptyStorageClass      Rule = "advice/empty-storage-class"
	JobRefused             Rule = "advice/job-refused"
	MaxUnavailableRounding Rule = "advice/max-unavailable-rounding"
	MoreWarnings           Rule = "advice/more-warnings"
	NameTooLong            Rule = "advice/name-too-long"
	NoEviction             Rule = "advice/no-eviction"
	NoRules                Rule = "advice/no-rules"
	NodePortRange          Rule = "advice/node-port-range"
	NotAPattern            Rule = "advice/not-a-pattern"
	OrdinalOverflow        Rule = "advice/ordinal-overflow"
	OverwrittenLabel       Rule = "advice/overwritten-label"
	PartitionAboveReplicas Rule = "advice/partition-above-replicas"
	PodNameTooLong         Rule = "advice/pod-name-too-long"
	PodRefused             Rule = "advice/pod-refused"
	ReleaseLabel           Rule = "advice/release-label"
	RepeatedClaim          Rule = "advice/repeated-claim"
	RootUnderNonRoot       Rule = "advice/root-under-non-root"
	RuleNotChecked         Rule = "advice/rule-not-checked"
	UnknownPortName        Rule = "advice/unknown-port-name"
	VersionNotServed       Rule = "advice/version-not-served"
)

// Source returns "server", "reference" or "advice".
func (r Rule) Source() string {
	source, _ := r.Split()
	return source
}

// Name returns the name by which users know r.
func (r Rule) Name() string {
	_, name := r.Split()
	return name
}

// FromServer reports whether the API server gives the warning too.
func (r Rule) FromServer() bool { return r.Source() == "server" }

// Split returns the two parts of r.
func (r Rule) Split() (source, name string) {
	source, name, _ = strings.Cut(string(r), "/")
	return source, name
}
