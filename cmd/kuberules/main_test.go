package main

import (
	"bufio"
	"flag"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kuberules/kuberules/bundle"
)

func kuberules(stdin string, args ...string) (code int, stdout, stderr string) {
	var out, errOut strings.Builder
	code = run(args, strings.NewReader(stdin), &out, &errOut)
	return code, out.String(), errOut.String()
}

const (
	good    = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n"
	unknown = good + "dat: {}\n"
)

func TestRun(t *testing.T) {
	const shop, next = "../../examples/installs/shop.yaml", "../../examples/installs/shop-next.yaml"
	for _, test := range []struct {
		reason, stdin, args string
		code                int
		stdout, stderr      string // a part of each; "" means that nothing is written
	}{
		{"a good object", good, "-", 0, "1 object judged for Kubernetes 1.37: 0 errors, 0 warnings\n", ""},
		{"the release and its gates", good, "-release v1.33.4-eks-1 -gates ImageVolume=true -", 0, "Kubernetes 1.33 ImageVolume=true:", ""},
		{"the line is shown", unknown, "-", 1, "\n    5 | dat: {}\n      | ^\n", ""},
		{"flags may follow", unknown, "- -silence unknown-field,tied", 0, "0 errors", ""},
		{"Helm's source", "---\n# Source: shop/templates/a.yaml\n" + unknown, "-", 1, "<stdin>:7:1: (shop/templates/a.yaml): error: ", ""},
		{"nothing", "", "-", 2, "the input holds no object\n", ""},
		{"other kinds are named", "{apiVersion: example.com/v1, kind: Widget}", "-", 0, "found nothing to judge\nnot judged: Widget (1)\n", ""},
		{"what is passed over is counted", "", "-exclude shop*.yaml ../../examples/installs", 2, "passed over: excluded (2)\n", ""},
		{"and can be named", good, "-verbose -exclude shop*.yaml ../../examples/installs -", 0, "shop.yaml: passed over: excluded\n", ""},
		{"a missing file outranks an error", unknown, "- absent.yaml", 2, "absent.yaml: error: ", ""},
		{"so does a missing old one", good, "-from absent.yaml -", 2, "absent.yaml: error: ", ""},
		{"notes are no findings", "", "-format json -from " + shop + " " + next, 1, `"rule":"update-refused"`, "note: Deployment/web"},
		{"printing", good, "-print -namespace shop -", 0, "---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  namespace: shop\n", "1 object judged"},
		{"a Secret is printed without its values", "{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {k: v}}", "-print -", 0, "k: <hidden>\n", "1 object judged"},

		{"a kind that is nearly built in", strings.Replace(good, "ConfigMap", "Endpoint", 1), "-", 1, "(unknown-kind)", ""},
		{"a forgotten separator", good + "apiVersion: example.com/v1\nkind: Widget\n", "-", 2, "---", ""},
		{"an array", `[{"apiVersion": "v1", "kind": "ConfigMap"}]`, "-", 2, "error: ", ""},
		{"a list without a kind", "items:\n- {apiVersion: v1, kind: ConfigMap}\n", "-", 2, "error: ", ""},

		{"an empty old install", "", "-from - " + shop, 2, "<stdin>: error: the old install has no object", ""},
		{"old objects are counted", good, "-from - " + shop, 0, "1 old object read, 0 paired with a new one\n", ""},
		{"a newer release may know a field", unknown, "-release v1.99.0 -", 0, "warning: ConfigMap/a: dat: the cluster may know this, but in 1.37", ""},
		{"or a version", strings.Replace(good, "v1", "v2", 1), "-release 1.99 -", 0, "(newer-api)", ""},
		{"but no misspelt kind", strings.Replace(good, "ConfigMap", "Configmap", 1), "-release 1.99 -", 1, "the newest release that this version of kuberules knows is 1.37", ""},
		{"the IP families", good, "-ip-families IPv6,IPv4 -", 0, "Kubernetes 1.37 IPv6,IPv4:", ""},
		{"an unknown family", "", "-ip-families IPv5 -", 2, "", "-ip-families: "},

		{"help", "", "-h", 0, "-from-release version", ""},
		{"the version", "", "-version", 0, "for Kubernetes 1.31 to ", ""},
		{"no argument", "", "", 2, "", "usage"},
		{"an unknown flag", "", "-x -", 2, "", "-x"},
		{"an unknown release", "", "-release 1.2 -", 2, "", "-release: "},
		{"an unknown old release", "", "-from-release 1.2 -", 2, "", "-from-release: "},
		{"an unknown gate", "", "-gates A=true -", 2, "", "-gates: "},
		{"an unknown format", "", "-format xml -", 2, "", "-format: "},
		{"an unknown rule", "", "-silence nothing -", 2, "", `no rule "nothing"`},
		{"standard input twice", "", "-from - -", 2, "", "only once"},
	} {
		has := func(output, part string) bool {
			return strings.Contains(output, part) && (output == "") == (part == "")
		}
		if code, stdout, stderr := kuberules(test.stdin, strings.Fields(test.args)...); code != test.code || !has(stdout, test.stdout) || !has(stderr, test.stderr) {
			t.Errorf("%s: exit code %d, and\n%s\n%s", test.reason, code, stdout, stderr)
		}
	}
}

func TestFormats(t *testing.T) {
	t.Setenv("GITHUB_WORKSPACE", "")
	f := bundle.Finding{
		File: "a,b.yaml", Line: 3, Column: 2, Severity: bundle.Warning, Rule: "tied", Kind: "K", Name: "n\n::error::x", Field: "f", Message: "<1%>",
		Excerpt: bundle.Excerpt{Text: "\tf: \x1b[2J", Column: 2},
	}
	const detail = `"K/n\n::error::x": f: <1%> (tied)`
	for got, want := range map[string]string{
		asJSON(f): `{"file":"a,b.yaml","line":3,"column":2,"severity":"warning","rule":"tied","kind":"K","namespace":"",` +
			`"name":"n\n::error::x","field":"f","message":"<1%>"}` + "\n",
		asAnnotation(f):     "::warning file=a%2Cb.yaml,line=3,col=2,title=tied::a,b.yaml:3:2: " + strings.Replace(detail, "%", "%25", 1) + "\n",
		(printer{}).text(f): "a,b.yaml:3:2: warning: " + detail + "\n    3 |  f: \uFFFD[2J\n      |  ^\n",
	} {
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestColourIsForTerminalsThatWantIt(t *testing.T) {
	device, err := os.Open(os.DevNull) // a character device, as a terminal is
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close() //nolint:errcheck // only read
	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	if !wantsColour(device) || wantsColour(bufio.NewWriter(device)) || !strings.Contains(printer{colour: true}.text(bundle.Finding{Severity: bundle.Error}), "\x1b[1;31merror:") {
		t.Error("a terminal alone should get colour")
	}
	if t.Setenv("NO_COLOR", "1"); wantsColour(device) {
		t.Error("NO_COLOR is ignored")
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestOnlyAClosedPipeIsQuiet(t *testing.T) {
	for cause, want := range map[error]int{syscall.EPIPE: 0, syscall.ENOSPC: 2} {
		var stderr strings.Builder
		if code := run([]string{"-"}, strings.NewReader(good), failingWriter{cause}, &stderr); code != want || (stderr.Len() == 0) != (want == 0) {
			t.Errorf("%v: exit code %d, and %q", cause, code, &stderr)
		}
	}
}

func TestTheManualShowsWhatIsPrinted(t *testing.T) {
	t.Chdir("../..")
	var page []byte
	for _, name := range []string{"docs/guides/install.md", "docs/command.md", "docs/gitops.md"} {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		page = append(page, text...)
	}
	sessions := regexp.MustCompile("(?s)```console\n\\$ kuberules (.*?)\n(.*?)```").FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r\n", "\n"), -1)
	if len(sessions) == 0 {
		t.Fatal("the manual shows no output")
	}
	for _, session := range sessions {
		_, stdout, _ := kuberules("", strings.Fields(session[1])...)
		if diff := cmp.Diff(session[2], stdout); diff != "" {
			t.Errorf("%s (-manual +command):\n%s", session[1], diff)
		}
	}
}

func TestTheManualHasEachFlag(t *testing.T) {
	page, err := os.ReadFile("../../docs/command.md")
	if err != nil {
		t.Fatal(err)
	}
	new(settings).flags().VisitAll(func(f *flag.Flag) {
		if !regexp.MustCompile("(?m)^\\| `-" + f.Name + "[ `]").Match(page) {
			t.Errorf("-%s has no row", f.Name)
		}
	})
}
