package recorder

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"

	"github.com/kuberules/kuberules/internal/testing/controlplane"
)

type classifyCase struct {
	labelled
	PriorityLevels []string  `json:"priorityLevels"`
	Schemas        []object  `json:"schemas"`
	Requests       []request `json:"requests"`
	Unclassified   []request `json:"unclassified"`
}

type request struct {
	User       string     `json:"user"`
	Groups     []string   `json:"groups"`
	Method     string     `json:"method"`
	URL        string     `json:"url"`
	Attributes attributes `json:"attributes,omitzero"`
	Want       flow       `json:"want,omitzero"`
	Code       int        `json:"code,omitempty"`
}

type attributes struct {
	IsResource  bool   `json:"isResource,omitempty"`
	Verb        string `json:"verb,omitempty"`
	Path        string `json:"path,omitempty"`
	APIGroup    string `json:"apiGroup,omitempty"`
	APIVersion  string `json:"apiVersion,omitempty"`
	Namespace   string `json:"namespace,omitempty"`
	Resource    string `json:"resource,omitempty"`
	Subresource string `json:"subresource,omitempty"`
	Name        string `json:"name,omitempty"`
}

type flow struct {
	FlowSchema    string  `json:"flowSchema"`
	PriorityLevel string  `json:"priorityLevel"`
	Distinguisher *string `json:"distinguisher,omitempty"`
}

// token is the bearer token of the identity that r asks for.
func (r request) token() string { return fmt.Sprintf("%x", fmt.Sprintf("%q%q", r.User, r.Groups)) }

// classifier sends requests, one at a time, and reads how the server saw them.
type classifier struct {
	*plane
	log        io.Reader // the server's, read up to the last request
	identities map[string]authenticationv1.UserInfo
	builtin    map[string]object // by path
	names      map[string]string // of schemas and levels, by UID
}

func recordClassifications(p *plane, cases []classifyCase) error {
	tokens := p.file("identities.csv")
	if err := writeTokens(tokens, cases); err != nil {
		return err
	}
	// At this level the server logs its reading of each request.
	if err := p.start("--token-auth-file="+tokens, "--vmodule=apf_controller=7"); err != nil {
		return err
	}
	log, err := os.Open(p.file("apiserver.log"))
	if err != nil {
		return err
	}
	defer log.Close() //nolint:errcheck // only read
	c := classifier{plane: p, log: log, identities: map[string]authenticationv1.UserInfo{}}
	if err := c.readBuiltin(); err != nil {
		return err
	}
	for i := range cases {
		if err := c.record(&cases[i]); err != nil {
			return fmt.Errorf("%s: %w", cases[i].ID, err)
		}
	}
	return nil
}

func writeTokens(file string, cases []classifyCase) error {
	rows, seen := [][]string{{"admin", "admin", "admin", "system:masters"}}, map[string]bool{}
	for _, c := range cases {
		for _, r := range slices.Concat(c.Requests, c.Unclassified) {
			row := []string{r.token(), r.User, ""}
			if len(r.Groups) > 0 {
				row = append(row, strings.Join(r.Groups, ","))
			}
			if !seen[r.token()] {
				rows, seen[r.token()] = append(rows, row), true
			}
		}
	}
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		return err
	}
	return os.WriteFile(file, text.Bytes(), 0o600)
}

func (c *classifier) record(set *classifyCase) error {
	if err := c.install(set); err != nil {
		return err
	}
	requests := slices.Concat(set.Requests, set.Unclassified)
	set.Requests, set.Unclassified = []request{}, []request{}
	for _, r := range requests {
		answered, err := c.classify(r)
		switch {
		case err != nil:
			return fmt.Errorf("%s %s: %w", r.Method, r.URL, err)
		case answered.Code != 0:
			set.Unclassified = append(set.Unclassified, answered)
		default:
			set.Requests = append(set.Requests, answered)
		}
	}
	return nil
}

func (c *classifier) classify(r request) (request, error) {
	user, err := c.identity(r.token())
	if err != nil {
		return r, err
	}
	out := request{User: user.Username, Groups: orEmpty(user.Groups), Method: r.Method, URL: r.URL}
	if _, err := io.Copy(io.Discard, c.log); err != nil {
		return r, err
	}
	// A request is on the server's list of running requests while its handler
	// waits for the body.
	var body io.Reader
	running := make(chan controlplane.Response, 1)
	if r.Method == http.MethodPut || r.Method == http.MethodPatch {
		body = readerFunc(func([]byte) (int, error) {
			dump, err := c.Do(http.MethodGet, "/debug/api_priority_and_fairness/dump_requests", nil)
			running <- dump
			if err = errors.Join(err, dump.Err()); err != nil {
				return 0, err
			}
			return 0, io.EOF
		})
	}
	reply, err := c.Open(r.token(), r.Method, r.URL, body)
	if err != nil {
		return r, err
	}
	if err := reply.Body.Close(); err != nil { // unread, since a watch has no end
		return r, err
	}
	schema := reply.Header.Get(flowcontrolv1.ResponseHeaderMatchedFlowSchemaUID)
	level := reply.Header.Get(flowcontrolv1.ResponseHeaderMatchedPriorityLevelConfigurationUID)
	if schema == "" {
		out.Code = reply.StatusCode
		return out, nil
	}
	out.Want = flow{FlowSchema: c.names[schema], PriorityLevel: c.names[level]}
	if out.Want.FlowSchema == "" || out.Want.PriorityLevel == "" {
		return r, errors.New("the server used a schema or a level of an earlier case")
	}
	// An earlier answer without a distinguisher says "not recorded", and stays so.
	if len(running) > 0 && (r.Want == flow{} || r.Want.Distinguisher != nil) {
		out.Want.Distinguisher = distinguisher((<-running).Body, out.Want)
	}
	log, err := io.ReadAll(c.log)
	if err != nil {
		return r, err
	}
	out.Attributes, err = loggedAttributes(string(log), out.User)
	return out, err
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

// identity returns whom the server takes the bearer of token for.
func (c *classifier) identity(token string) (authenticationv1.UserInfo, error) {
	if user, known := c.identities[token]; known {
		return user, nil
	}
	var review authenticationv1.TokenReview
	err := c.Call(http.MethodPost, "/apis/authentication.k8s.io/v1/tokenreviews", object{"spec": object{"token": token}}, &review)
	c.identities[token] = review.Status.User
	return review.Status.User, err
}

// distinguisher finds the request of a flow on the list of running requests.
// It returns nil at the levels without queues, where the server computes none.
func distinguisher(dump []byte, f flow) *string {
	if f.PriorityLevel == "exempt" || f.PriorityLevel == "catch-all" {
		return nil
	}
	for line := range strings.Lines(string(dump)) {
		// Level, schema, queue, place in the queue, distinguisher, ...
		cells := strings.Split(line, ",")
		if len(cells) > 4 && cells[0] == f.PriorityLevel && strings.TrimSpace(cells[1]) == f.FlowSchema {
			found := strings.TrimSpace(cells[4])
			return &found
		}
	}
	return nil
}

var loggedField = regexp.MustCompile(`(\w+):("(?:[^"\\]|\\.)*")`)

// loggedAttributes returns the server's reading of the first request of user in log.
func loggedAttributes(log, user string) (attributes, error) {
	for line := range strings.Lines(log) {
		info, _, found := strings.Cut(line, "User: &user.DefaultInfo{Name:"+strconv.Quote(user))
		if !found {
			continue
		}
		fields := map[string]string{}
		for _, match := range loggedField.FindAllStringSubmatch(info, -1) {
			var err error
			if fields[match[1]], err = strconv.Unquote(match[2]); err != nil {
				return attributes{}, err
			}
		}
		return attributes{
			IsResource: strings.Contains(info, "{IsResourceRequest:true"),
			Verb:       fields["Verb"], Path: fields["Path"], APIGroup: fields["APIGroup"], APIVersion: fields["APIVersion"],
			Namespace: fields["Namespace"], Resource: fields["Resource"], Subresource: fields["Subresource"], Name: fields["Name"],
		}, nil
	}
	return attributes{}, errors.New("the server did not log the request")
}
