package flowschema

import "strings"

const accountPrefix = "system:serviceaccount:"

// ServiceAccountUser returns the user name and the groups that the API server
// gives to a service account's token, for [Request.User] and [Request.Groups].
// The slice is new, and its order is the server's. The names are not checked.
func ServiceAccountUser(namespace, name string) (user string, groups []string) {
	return accountUser(namespace, name), []string{groupServiceAccounts, groupServiceAccounts + ":" + namespace, groupAuthenticated}
}

func accountUser(namespace, name string) string { return accountPrefix + namespace + ":" + name }

// splitAccount is the inverse of accountUser. The name may be empty or hold colons.
func splitAccount(user string) (namespace, name string, ok bool) {
	rest, ok := strings.CutPrefix(user, accountPrefix)
	if !ok {
		return "", "", false
	}
	return strings.Cut(rest, ":")
}
