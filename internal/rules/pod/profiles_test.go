package pod_test

import "testing"

func TestProfilesAgree(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{
			"the old name of the default",
			`annotations: {seccomp.security.alpha.kubernetes.io/pod: docker/default}, securityContext: {seccompProfile: {type: RuntimeDefault}}`,
			"",
		},
		{
			"another type",
			`annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}, securityContext: {seccompProfile: {type: RuntimeDefault}}`,
			"securityContext.seccompProfile.type Forbidden",
		},
		{
			"another file",
			`annotations: {seccomp.security.alpha.kubernetes.io/pod: localhost/a}, securityContext: {seccompProfile: {type: Localhost, localhostProfile: b}}`,
			"securityContext.seccompProfile.localhostProfile Forbidden",
		},
	})
}
