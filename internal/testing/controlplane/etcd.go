package controlplane

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/netip"
)

// PutInEtcd stores value under key in the control plane's own etcd, where the
// API server finds it without having validated it.
func (c *Client) PutInEtcd(key string, value []byte) error {
	return c.etcd("put", map[string][]byte{"key": []byte(key), "value": value})
}

// DeleteFromEtcd removes key from the control plane's own etcd, if it is there.
func (c *Client) DeleteFromEtcd(key string) error {
	return c.etcd("deleterange", map[string][]byte{"key": []byte(key)})
}

// etcd calls etcd's JSON gateway, which tools/control-plane puts on the port
// after the API server's.
func (c *Client) etcd(verb string, arguments map[string][]byte) error {
	body, err := json.Marshal(arguments)
	if err != nil {
		return err
	}
	address := netip.AddrPortFrom(c.server.Addr(), c.server.Port()+1)
	reply, err := c.http.Post("http://"+address.String()+"/v3/kv/"+verb, "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := read(reply)
	if err != nil {
		return err
	}
	if err := response.Err(); err != nil {
		return fmt.Errorf("etcd %s: %w", verb, err)
	}
	return nil
}
