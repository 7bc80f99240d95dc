package server_test

import (
	"fmt"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
)

func TestAuthorization(t *testing.T) {
	const roles = "rbac.authorization.k8s.io/v1 roles"
	c := newCluster(t)
	c.do("create "+roles, named("r", `"rules":[{"verbs":["list","deletecollection"],"apiGroups":[""],"resources":["secrets"],"resourceNames":["a"]},
		{"verbs":["create"],"apiGroups":["*"],"resources":["roles"]}]`))
	c.do("create rbac.authorization.k8s.io/v1 rolebindings", named("r", `"roleRef":{"kind":"Role","name":"r"},"subjects":[{"kind":"User","name":"ann"}]`))

	// 2^64 permissions in all.
	huge := fmt.Sprintf(`"rules":[{"verbs":[%[1]s],"apiGroups":[%[1]s],"resources":[%[1]s],"resourceNames":[%[1]s]}]`, strings.Repeat(`"a",`, 1<<16-1)+`"a"`)
	for _, test := range []struct{ reason, line, body, want string }{
		{"a list of one name needs only that name", "list v1 secrets?fieldSelector=metadata.name%3Da", "", "200"},
		{"and not another", "list v1 secrets?fieldSelector=metadata.name%3Db", "", "403 Forbidden"},
		{"resourceNames grant no deletecollection", "deletecollection v1 secrets?fieldSelector=metadata.name%3Da", "", "403 Forbidden"},
		{"a role with too many permissions to check is refused", "create " + roles, named("huge", huge), "403 Forbidden"},
	} {
		r := parse(test.line, test.body)
		r.User = &authenticationv1.UserInfo{Username: "ann"}
		if response, err := c.Do(t.Context(), r); describe(response, err, nil) != test.want {
			t.Errorf("%s: got %v, want %s", test.reason, err, test.want)
		}
	}
}

func TestAggregationKeepsTheFirstOfEqualRules(t *testing.T) {
	const clusterRoles = "rbac.authorization.k8s.io/v1 clusterroles"
	part := func(name, first, second string) string {
		return fmt.Sprintf(`{"metadata":{"name":%q,"labels":{"part":"x"}},"rules":[{"verbs":[%s],"nonResourceURLs":["/a"]},{"verbs":[%s],"nonResourceURLs":["/a"]}]}`, name, first, second)
	}
	newCluster(t).play([]step{
		{"create " + clusterRoles + "?ns=-", named("whole", `"aggregationRule":{"clusterRoleSelectors":[{"matchLabels":{"part":"x"}}]}`), "201"},
		{"create " + clusterRoles + "?ns=-", part("a", `"get"`, `"put"`), "201"},
		{"create " + clusterRoles + "?ns=-", part("b", `"get"`, `"post"`), "201"},
		{"get " + clusterRoles + "/whole?ns=-", "", "200 rules.0.verbs=[get] rules.1.verbs=[put] rules.2.verbs=[post] rules.3=<nil>"},
	})
}
