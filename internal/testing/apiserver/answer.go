package apiserver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/testing/controlplane"
	"github.com/kuberules/kuberules/internal/testing/jsontree"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// answerOf returns the verdict, and apart from it the object that came with a success.
func answerOf(response controlplane.Response) (recorded.Answer, jsontree.Object, error) {
	answer := recorded.Answer{Errors: []recorded.Cause{}, Warnings: warningPaths(response.Warnings), Texts: response.Warnings}
	switch err := response.Err(); {
	case response.Code == http.StatusBadRequest:
		return recorded.Answer{Malformed: true, Texts: []string{err.Error()}}, nil, nil
	case response.Code == http.StatusUnprocessableEntity:
		var status struct{ Details metav1.StatusDetails }
		err := json.Unmarshal(response.Body, &status)
		for _, c := range status.Details.Causes {
			answer.Errors = append(answer.Errors, recorded.Cause{Field: c.Field, Type: string(c.Type)})
			answer.Texts = append(answer.Texts, c.Field+": "+c.Message)
		}
		slices.SortFunc(answer.Errors, recorded.Cause.Compare)
		return answer, nil, err
	case err != nil:
		return answer, nil, fmt.Errorf("%w: %w", ErrNoVerdict, err)
	}
	answer.Allowed = true
	stored, err := jsontree.Parse(response.Body)
	return answer, stored, err
}

var warningPath = regexp.MustCompile(`^(?:(?:unknown|duplicate) field "(.*)"$|([a-z]\w*(?:\.\w+|\[[^]]*\])*): )`)

// warningPaths returns, sorted, the field path that each warning starts with,
// or "" where it names none.
func warningPaths(warnings []string) []string {
	paths := []string{}
	for _, text := range warnings {
		if match := warningPath.FindStringSubmatch(text); match != nil {
			paths = append(paths, match[1]+match[2])
		} else if !strings.HasPrefix(text, "v1 Endpoints is deprecated") {
			paths = append(paths, "")
		}
	}
	slices.Sort(paths)
	return paths
}
