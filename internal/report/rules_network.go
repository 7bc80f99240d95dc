package report

// What the API server warns of in Services, EndpointSlices and Secrets.
const (
	// DeprecatedValue is a field or a value that is deprecated, such as an EndpointSlice's address type FQDN.
	DeprecatedValue Rule = "server/deprecated-value"
	// IgnoredField is a field that has no effect on this type of Service.
	IgnoredField Rule = "server/ignored-field"
	// KeyPair is a TLS Secret that does not hold a certificate and its private key.
	KeyPair Rule = "server/key-pair"
)

// NodePortRange is a node port outside 30000 to 32767, which a server refuses unless it was given another range.
const NodePortRange Rule = "advice/node-port-range"
