package flowschematest

import (
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/kuberules/kuberules/flowschema"
)

// Request generates requests as [flowschema.ParseRequest] reads them, for resources
// and for other paths. The sender is a user, a service account or anonymous, and
// now and then in many groups or in none.
func Request() *rapid.Generator[flowschema.Request] {
	method := oneOf("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS")
	url, sender := rapid.OneOf(resourceURL(), resourceURL(), otherURL()), sender()
	return rapid.Custom(func(t *rapid.T) flowschema.Request {
		request, err := flowschema.ParseRequest(method.Draw(t, "method"), url.Draw(t, "url"))
		if err != nil {
			t.Skip("a drawn resource was named watch or proxy")
		}
		who := sender.Draw(t, "sender")
		request.User, request.Groups = who.User, who.Groups
		return request
	})
}

func sender() *rapid.Generator[flowschema.Request] {
	user, groups, namespace, account := user(), shortOrLong(group()), namespace(), accountName()
	return rapid.Custom(func(t *rapid.T) (r flowschema.Request) {
		switch oneOf("user", "account", "user", "anonymous", "any groups", "no groups").Draw(t, "class") {
		case "user":
			r.User, r.Groups = user.Draw(t, "user"), groups.Draw(t, "groups")
			if !slices.Contains(r.Groups, "system:authenticated") {
				r.Groups = append(r.Groups, "system:authenticated")
			}
		case "account":
			r.User, r.Groups = flowschema.ServiceAccountUser(namespace.Draw(t, "namespace"), account.Draw(t, "name"))
		case "anonymous":
			r.User, r.Groups = "system:anonymous", []string{"system:unauthenticated"}
		case "any groups":
			r.User, r.Groups = user.Draw(t, "user"), groups.Draw(t, "groups")
		default:
			r.User = user.Draw(t, "user")
		}
		return r
	})
}

func resourceURL() *rapid.Generator[string] {
	apiGroup, namespace, resource := apiGroup(), namespace(), resource()
	return rapid.Custom(func(t *rapid.T) string {
		url := "/api/v1"
		if group := apiGroup.Draw(t, "apiGroup"); group != "" {
			url = "/apis/" + group + "/v1"
		}
		if rapid.Bool().Draw(t, "namespaced") {
			url += "/namespaces/" + namespace.Draw(t, "namespace")
		}
		plural, subresource, ok := strings.Cut(resource.Draw(t, "resource"), "/")
		if ok {
			return url + "/" + plural + "/web/" + subresource
		}
		return url + "/" + plural + oneOf("", "/web", "?watch=true", "?fieldSelector=metadata.name%3Dweb").Draw(t, "ending")
	})
}

func otherURL() *rapid.Generator[string] {
	path := rarely(rapid.Just("/"), path())
	return rapid.Custom(func(t *rapid.T) string {
		return path.Draw(t, "path") + oneOf("", "/", "/x", "z").Draw(t, "ending")
	})
}
