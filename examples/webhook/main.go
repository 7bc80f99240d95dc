// Command webhook serves [admission.Handler] to a cluster, which webhook.yaml
// points at it.
package main

import (
	"context"
	"crypto/tls"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/kuberules/kuberules/admission"
	"github.com/kuberules/kuberules/cluster"
)

// timeout is the longest that an API server can be told to wait for a webhook.
const timeout = 30 * time.Second

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	address := flag.String("listen", ":8443", "the `address` to listen on")
	certFile := flag.String("cert", "tls.crt", "the certificate chain, a PEM `file`")
	keyFile := flag.String("key", "tls.key", "the private key, a PEM `file`")
	strict := flag.Bool("strict", false, "deny what the API reference forbids, instead of warning")
	allKinds := flag.Bool("all-kinds", false, "judge every known kind, not only Endpoints, StatefulSets and FlowSchemas")
	var config cluster.Config
	flag.Func("release", "the cluster's `version`, such as 1.37", func(version string) (err error) {
		config, err = cluster.Parse(version)
		return err
	})
	flag.Parse()

	opts := []admission.Option{admission.For(config)}
	if *strict {
		opts = append(opts, admission.Strict())
	}
	if *allKinds {
		opts = append(opts, admission.AllKinds())
	}
	tlsConfig, err := reloadingTLS(*certFile, *keyFile)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		return err
	}
	log.Printf("listening on https://%s", listener.Addr())

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second signal ends the process at once
	return serve(ctx, listener, tlsConfig, admission.Handler(opts...))
}

// serve answers until ctx is done, and then finishes the requests that have begun.
func serve(ctx context.Context, listener net.Listener, tlsConfig *tls.Config, webhook http.Handler) error {
	mux := http.NewServeMux()
	mux.Handle("/validate", webhook)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusOK) })
	server := &http.Server{
		Handler:           mux,
		TLSConfig:         tlsConfig,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       timeout,
		WriteTimeout:      timeout,
		IdleTimeout:       2 * time.Minute,
	}

	failed := make(chan error, 1)
	go func() { failed <- server.ServeTLS(listener, "", "") }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return server.Shutdown(grace)
}
