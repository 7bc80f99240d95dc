package fakecluster_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/kuberules/kuberules/fakecluster"
)

func listen(c *fakecluster.Cluster) *rest.Config {
	config := must(clientcmd.RESTConfigFromKubeConfig(must(c.Listen())))
	config.QPS = -1
	return config
}

func TestListenNeedsItsOwnCredential(t *testing.T) {
	config, other := listen(fakecluster.Start(t, fakecluster.Options{})), listen(fakecluster.Start(t, fakecluster.Options{}))
	if address := must(url.Parse(config.Host)); address.Scheme != "https" || address.Hostname() != "127.0.0.1" || config.Insecure {
		t.Errorf("the server is %s, with Insecure %v", config.Host, config.Insecure)
	}
	for token, want := range map[string]int{config.BearerToken: 200, other.BearerToken: 401, "": 401} {
		config.BearerToken = token
		for _, path := range []string{"/healthz", "/api/v1/secrets"} {
			if response, _ := send(t, config, "GET "+path, ""); response.StatusCode != want {
				t.Errorf("%s with the token %q gave %d, want %d", path, token, response.StatusCode, want)
			}
		}
	}
}

func TestConfigFor(t *testing.T) {
	c := fakecluster.Start(t, fakecluster.Options{})
	for _, test := range []struct {
		config *rest.Config
		want   authenticationv1.UserInfo
	}{
		{c.Config(), authenticationv1.UserInfo{Username: "admin", Groups: []string{"system:masters", "system:authenticated"}}},
		{c.ConfigFor("ann", "sales"), authenticationv1.UserInfo{Username: "ann", Groups: []string{"sales", "system:authenticated"}}},
		{c.ConfigFor("system:serviceaccount:shop:web"), authenticationv1.UserInfo{
			Username: "system:serviceaccount:shop:web", Groups: []string{"system:serviceaccounts", "system:serviceaccounts:shop", "system:authenticated"},
		}},
	} {
		reviews := kubernetes.NewForConfigOrDie(test.config).AuthenticationV1().SelfSubjectReviews()
		got := must(reviews.Create(t.Context(), new(authenticationv1.SelfSubjectReview), metav1.CreateOptions{})).Status.UserInfo
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

// endless is a body without a length, which counts what is read of it.
type endless struct{ read int }

func (e *endless) Read(p []byte) (int, error) {
	e.read += len(p)
	return len(p), nil
}

func TestALargeBodyIsNotReadWhole(t *testing.T) {
	config, stream := fakecluster.Start(t, fakecluster.Options{}).Config(), new(endless)
	for length, body := range map[int64]io.Reader{-1: stream, 1 << 30: iotest.ErrReader(errors.New("it was read"))} {
		request := must(http.NewRequest(http.MethodPost, config.Host+"/api/v1/namespaces", body))
		request.ContentLength = length
		if response := must(must(rest.HTTPClientFor(config)).Do(request)); response.StatusCode != http.StatusRequestEntityTooLarge {
			t.Errorf("a body of length %d gave %s", length, response.Status)
		}
	}
	if stream.read > 3<<20+1 {
		t.Errorf("%d bytes were read", stream.read)
	}
}

func TestCloseLeavesNoGoroutine(t *testing.T) {
	before := runtime.NumGoroutine()
	c := must(fakecluster.New(fakecluster.Options{}))
	var unread []io.ReadCloser
	for _, config := range []*rest.Config{c.Config(), listen(c)} {
		unread = append(unread, must(must(rest.HTTPClientFor(config)).Get(config.Host+"/api/v1/configmaps?watch=true")).Body) //nolint:bodyclose // left open on purpose
	}
	// These fill every buffer on the way to the watchers, who do not read, and must not hold the writer up.
	maps := kubernetes.NewForConfigOrDie(c.Config()).CoreV1().ConfigMaps("default")
	for i := range 20 {
		large := configMap(fmt.Sprint("large-", i))
		large.Data["key"] = strings.Repeat("x", 500_000)
		must(maps.Create(t.Context(), large, metav1.CreateOptions{}))
	}
	if err := errors.Join(c.Close(), c.Close()); err != nil {
		t.Fatal(err)
	}
	// The client's side of the socket takes a moment to notice.
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			stacks := make([]byte, 1<<20)
			t.Fatalf("there were %d goroutines, and now there are:\n%s", before, stacks[:runtime.Stack(stacks, true)])
		}
	}
	runtime.KeepAlive(unread)
	if _, err := maps.Get(t.Context(), "large-0", metav1.GetOptions{}); !apierrors.IsServiceUnavailable(err) {
		t.Errorf("a request after Close gave %v", err)
	}
	if _, err := c.Listen(); err == nil {
		t.Error("Listen works after Close")
	}
}

func TestEveryWatcherGetsEveryEventInOneOrder(t *testing.T) {
	const watchers, writers, writes = 100, 4, 25
	maps := kubernetes.NewForConfigOrDie(fakecluster.Start(t, fakecluster.Options{}).Config()).CoreV1().ConfigMaps("default")
	start := must(maps.List(t.Context(), metav1.ListOptions{})).ResourceVersion
	var running sync.WaitGroup
	running.Add(watchers + writers)
	var seen [watchers][]string
	for i := range watchers {
		watcher := must(maps.Watch(t.Context(), metav1.ListOptions{ResourceVersion: start}))
		go func() {
			defer running.Done()
			defer watcher.Stop()
			for range writers * writes {
				seen[i] = append(seen[i], (<-watcher.ResultChan()).Object.(*corev1.ConfigMap).Name)
			}
		}()
	}
	for writer := range writers {
		go func() {
			defer running.Done()
			for i := range writes {
				must(maps.Create(t.Context(), configMap(fmt.Sprintf("w%d-%d", writer, i)), metav1.CreateOptions{}))
			}
		}()
	}
	running.Wait()
	if distinct := sets.New(seen[0]...).Len(); distinct != writers*writes {
		t.Errorf("the first watcher saw %d objects", distinct)
	}
	for i := range seen {
		if diff := cmp.Diff(seen[0], seen[i]); diff != "" {
			t.Fatalf("(-the first watcher +number %d):\n%s", i, diff)
		}
	}
}

func TestClustersShareNothing(t *testing.T) {
	for range 4 {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			config := fakecluster.Start(t, fakecluster.Options{Load: []string{"testdata/install"}}).Config()
			must(kubernetes.NewForConfigOrDie(config).CoreV1().ConfigMaps("shop").Create(t.Context(), configMap("same"), metav1.CreateOptions{}))
		})
	}
	if response, _ := send(t, fakecluster.Start(t, fakecluster.Options{}).Config(), "GET /apis/example.com/v1", ""); response.StatusCode != http.StatusNotFound {
		t.Errorf("a cluster without the definition answers %s", response.Status)
	}
}

func TestAnIdleClusterIsSmall(t *testing.T) {
	const clusters, limit = 10, 5 << 20
	heapAfter := func(count int) int64 {
		for range count {
			send(t, fakecluster.Start(t, fakecluster.Options{}).Config(), "GET /apis", "")
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	first := heapAfter(1) // which also reads the tables that all share
	each := (heapAfter(clusters) - first) / clusters
	if t.Logf("an idle cluster takes %d kB", each>>10); each > limit {
		t.Fail()
	}
}

func TestLoad(t *testing.T) {
	const settings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: shop}\n"
	tests := []struct {
		reason, file string
		// Either the path has something with want in it, or the error has.
		path, want string
	}{
		{"a missing namespace is created", settings, "/api/v1/namespaces/shop/configmaps/settings", `"name":"settings"`},
		{"an object may come twice", settings + "---\n" + settings, "/api/v1/namespaces/shop/configmaps/settings", `"name":"settings"`},
		{"but not with other content", settings + "---\n" + settings + "data: {a: b}\n", "", "objects.yaml:1 has it too"},
		{"what was saved from a cluster loads", "apiVersion: v1\nkind: Secret\nmetadata: {name: s, resourceVersion: '7', uid: a}\n", "/api/v1/namespaces/default/secrets/s", `"name":"s"`},
		{"what every cluster has is changed", "apiVersion: v1\nkind: Namespace\nmetadata: {name: default, labels: {a: b}}\n", "/api/v1/namespaces/default", `"a":"b"`},
		{"a pod comes after its class", `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"p"},"spec":{"priorityClassName":"high","containers":[{"name":"c","image":"i"}]}}
{"apiVersion":"scheduling.k8s.io/v1","kind":"PriorityClass","metadata":{"name":"high"},"value":77}`, "/api/v1/namespaces/default/pods/p", `"priority":77`},
		{"a webhook comes last", `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: all}
webhooks:
- {name: all.example.com, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {service: {namespace: a, name: b}},
   rules: [{apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: ["*"]}]}
---
` + settings, "/api/v1/namespaces/shop/configmaps/settings", `"name":"settings"`},
		{"a refusal has its place", "\n" + settings + "data: {'a b': c}\n", "", `objects.yaml:2: ConfigMap "settings": `},
		{"an unknown field is an error", settings + "dat: {}\n", "", "dat"},
		{"so is an unknown kind", "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\n", "", "load its definition"},
		{"and a file without objects", "# nothing\n", "", "holds no object"},
	}
	for _, test := range tests {
		t.Run(test.reason, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "objects.yaml")
			must(0, os.WriteFile(path, []byte(test.file), 0o600))
			c, err := fakecluster.New(fakecluster.Options{Load: []string{path}})
			got := fmt.Sprint(err)
			if err == nil {
				_, got = send(t, c.Config(), "GET "+test.path, "")
				must(0, c.Close())
			}
			if (err == nil) != (test.path != "") || !strings.Contains(got, test.want) {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestLoadWaitsForTheDefaultAccount(t *testing.T) {
	var pods string
	for i := range 10 {
		pods += fmt.Sprintf("---\n{apiVersion: v1, kind: Pod, metadata: {name: p, namespace: new%d}, spec: {containers: [{name: c, image: i}]}}\n", i)
	}
	path := filepath.Join(t.TempDir(), "pods.yaml")
	must(0, os.WriteFile(path, []byte(pods), 0o600))
	c := fakecluster.Start(t, fakecluster.Options{Load: []string{path}, Plugins: []string{"ServiceAccount"}, Controllers: []string{"serviceaccount"}})
	if _, body := send(t, c.Config(), "GET /api/v1/namespaces/new9/pods/p", ""); !strings.Contains(body, `"serviceAccountName":"default"`) {
		t.Errorf("got %s", body)
	}
}

func TestBadOptions(t *testing.T) {
	for want, opts := range map[string]fakecluster.Options{
		"nowhere":     {Load: []string{"nowhere"}},
		"PodSecurty":  {Plugins: []string{"PodSecurty"}},
		"deploymentz": {Controllers: []string{"deploymentz"}},
	} {
		c, err := fakecluster.New(opts)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v", opts, err)
		}
		must(0, c.Close())
	}
}

func TestStartWithoutATestReturnsAClosedCluster(t *testing.T) {
	for _, none := range []testing.TB{nil, (*testing.T)(nil)} {
		c := fakecluster.Start(none, fakecluster.Options{Load: []string{"nowhere"}})
		if response, body := send(t, c.Config(), "GET /api", ""); response.StatusCode != http.StatusServiceUnavailable {
			t.Errorf("with a %T the cluster answers %s", none, body)
		}
	}
}

func TestZeroArguments(t *testing.T) {
	for _, controllers := range [][]string{nil, {"all"}} {
		c := fakecluster.Start(t, fakecluster.Options{Controllers: controllers})
		c.SetPods(nil)
		c.HandleService("", "", nil)
		seed, stop := c.InjectFaults(fakecluster.Faults{})
		stop()
		stop()
		var none context.Context
		if err := c.Settle(none); err != nil || seed == 0 {
			t.Errorf("Settle gave %v, and the seed is %d", err, seed)
		}
		if c.Drain(none, "") == nil {
			t.Error("a node without a name was drained")
		}
		if unused, stuck := c.UnusedPermissions(""), c.Stuck(); len(unused)+len(stuck) > 0 {
			t.Errorf("a new cluster has %v and %v", unused, stuck)
		}
		if response, body := send(t, c.ConfigFor(""), "GET /api/v1/secrets", ""); response.StatusCode != http.StatusForbidden {
			t.Errorf("a user without a name got %s", body)
		}
	}
}
