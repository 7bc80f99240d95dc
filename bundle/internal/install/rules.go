package install

// The rules. Their names are promised to users, and listed in docs/rules.md.
const (
	ServiceMissing        = "service-missing"
	ServicePortMissing    = "service-port-missing"
	ServiceSelectsOthers  = "service-selects-others"
	EndpointsPortName     = "endpoints-port-name"
	SelectsNothing        = "selects-nothing"
	TargetPortMissing     = "target-port-missing"
	ScaleTargetMissing    = "scale-target-missing"
	ConfigMapMissing      = "configmap-missing"
	SecretMissing         = "secret-missing"
	KeyMissing            = "key-missing"
	ServiceAccountMissing = "service-account-missing"
	ClaimMissing          = "claim-missing"
	RoleMissing           = "role-missing"
	PolicyMissing         = "policy-missing"
	ClassMissing          = "class-missing"
	PodPortMissing        = "pod-port-missing"
	OverlappingSelectors  = "overlapping-selectors"
	SharedClaimName       = "shared-claim-name"
	Dangling              = "dangling"
	Shadowed              = "shadowed"
	Tied                  = "tied"
	Unlikely              = "unlikely"
	NotAnalyzed           = "not-analyzed"
)

// Rules returns the names of all rules.
func Rules() []string {
	return []string{
		ServiceMissing, ServicePortMissing, ServiceSelectsOthers, EndpointsPortName, SelectsNothing, TargetPortMissing,
		ScaleTargetMissing, ConfigMapMissing, SecretMissing, KeyMissing, ServiceAccountMissing, ClaimMissing, RoleMissing,
		PolicyMissing, ClassMissing, PodPortMissing, OverlappingSelectors, SharedClaimName, Dangling, Shadowed, Tied, Unlikely, NotAnalyzed,
	}
}
