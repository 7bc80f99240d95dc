package main

import (
	"crypto/tls"
	"log"
	"sync/atomic"
)

// reloadingTLS serves the certificate that the files hold at each handshake, since
// cert-manager renews them in place. An API server keeps its connections, so that is seldom.
func reloadingTLS(certFile, keyFile string) (*tls.Config, error) {
	var last atomic.Pointer[tls.Certificate]
	load := func() error {
		certificate, err := tls.LoadX509KeyPair(certFile, keyFile)
		if err == nil {
			last.Store(&certificate)
		}
		return err
	}
	if err := load(); err != nil {
		return nil, err
	}
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		if err := load(); err != nil { // one of the two files may be renewed before the other
			log.Printf("keeping the last certificate: %v", err)
		}
		return last.Load(), nil
	}}, nil
}
