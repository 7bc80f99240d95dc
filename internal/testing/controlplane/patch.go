package controlplane

import (
	"bytes"
	"net/http"

	"k8s.io/apimachinery/pkg/types"
)

// ControllersVariable is set if the server has the controllers statefulset, garbagecollector and endpoint.
const ControllersVariable = "KUBERULES_CONTROLLERS"

// Patch is [Client.Do] for a patch of any type, or an apply. path starts with a slash.
func (c *Client) Patch(path string, patchType types.PatchType, body []byte) (Response, error) {
	request, err := http.NewRequest(http.MethodPatch, "https://"+c.server.String()+"/", bytes.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	target, err := request.URL.Parse(path)
	if err != nil {
		return Response{}, err
	}
	request.URL.Path, request.URL.RawQuery = target.Path, target.RawQuery // and never another host
	request.Header.Set("Authorization", "Bearer admin")
	request.Header.Set("Content-Type", string(patchType))
	reply, err := c.http.Do(request)
	if err != nil {
		return Response{}, err
	}
	return read(reply)
}
