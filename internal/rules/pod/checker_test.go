package pod_test

import "testing"

func TestIdentityAndLifetime(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"the least pod", ``, ""},
		{"a deadline is positive", `activeDeadlineSeconds: 0`, "activeDeadlineSeconds Invalid"},
		{"the old name of the account is reported at the new", `serviceAccount: Bad_`, "serviceAccountName Invalid"},
		{"a host name is a label", `hostname: a.b, subdomain: a.b`, "hostname Invalid, subdomain Invalid"},
	})
}

func TestHostnameOverride(t *testing.T) {
	check(t, errorsOf, "1.35", []row{
		{"64 bytes fit", `hostnameOverride: <a*62>.a`, ""},
		{"65 do not", `hostnameOverride: <a*63>.a`, "hostnameOverride TooLong"},
		{"hostNetwork decides the name", `hostnameOverride: a, hostNetwork: true`, "hostnameOverride Forbidden"},
	})
}
