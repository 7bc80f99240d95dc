package feature

// Addresses, Services, network policies, priority levels and service accounts.
const (
	// MountableSecretsWarning warns of a service account's annotation kubernetes.io/enforce-mountable-secrets.
	MountableSecretsWarning = since * 32
	// IPSpellingWarnings warns of an IP address or a CIDR range that is not in its canonical form.
	IPSpellingWarnings = since * 33
	// CanonicalSliceAddresses refuses an address of an IPv6 EndpointSlice that is not in its canonical form.
	CanonicalSliceAddresses = since * 33
	// KeptAddresses lets an update repeat an IP address or a CIDR range of the old object, however it is spelt.
	KeptAddresses = since * 33
	// KeptEndpoints does not check the subsets of an Endpoints object or the endpoints of an EndpointSlice again if an update leaves them alone.
	KeptEndpoints = since * 33
	// HeadlessServiceWarnings warns of the fields that have no effect on a headless Service.
	HeadlessServiceWarnings = since * 34
	// KeptServiceNames lets an update of a Service or an Ingress keep a Service's name that starts with a digit.
	KeptServiceNames = since * 34
	// KeptDefaultServiceName lets an update of an Ingress keep a Service's name that starts with a digit in its defaultBackend too.
	KeptDefaultServiceName = since * 35
	// PreferCloseWarning warns of a Service's trafficDistribution PreferClose.
	PreferCloseWarning = since * 35
	// ExternalIPsWarning warns of a Service's externalIPs.
	ExternalIPsWarning = since * 36
	// KeptPolicyNames does not check the format of a NetworkPolicy's names again on an update.
	KeptPolicyNames = since * 36
	// RequiredLevelTypes reports an empty type in a PriorityLevelConfiguration as missing, not as unsupported.
	RequiredLevelTypes = since * 36
	// DeclaredRules enforces, under DeclarativeValidationBeta, rules that report more in an object that is invalid already.
	DeclaredRules = since * 37
)
