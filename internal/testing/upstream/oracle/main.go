// Oracle answers dry runs with the handlers of Kubernetes' own API server, without
// HTTP and etcd, which makes it many times faster. tools/oracle builds it.
//
//	oracle [FEATURE-GATES]
//
// It reads a request from each line of standard input,
//
//	VERB APIVERSION KIND RESOURCE JSON
//
// where the verb is create, update, update-status, or plant to set the old object.
// It answers with three lines: the HTTP status code, the warnings as JSON, the body.
//
// It imports nothing of kuberules, so that it builds against any release.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"log/slog"
	"os"

	"k8s.io/apimachinery/pkg/runtime/schema"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/capabilities"
)

func main() {
	klog.SetSlogLogger(slog.New(slog.DiscardHandler))
	capabilities.Setup(true, 0) // --allow-privileged
	if len(os.Args) > 1 {
		if err := utilfeature.DefaultMutableFeatureGate.Set(os.Args[1]); err != nil {
			log.Fatal(err)
		}
	}
	if err := serve(); err != nil {
		log.Fatal(err)
	}
}

func serve() error {
	resources := map[schema.GroupVersionKind]*resource{}
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 8<<20)
	for lines.Scan() {
		parts := bytes.SplitN(lines.Bytes(), []byte(" "), 5)
		if len(parts) != 5 {
			return fmt.Errorf("%.80q is no request", lines.Bytes())
		}
		w := write{verb: string(parts[0]), kind: schema.FromAPIVersionAndKind(string(parts[1]), string(parts[2])), plural: string(parts[3])}
		if resources[w.kind] == nil {
			r, err := newResource(w.kind)
			if err != nil {
				return err
			}
			resources[w.kind] = r
		}
		w.resource = resources[w.kind]
		code, body := w.answer(parts[4])
		warnings, _ := json.Marshal(w.warnings)
		if _, err := fmt.Printf("%d\n%s\n%s\n", code, warnings, bytes.TrimSpace(body)); err != nil {
			return err
		}
	}
	return lines.Err()
}
