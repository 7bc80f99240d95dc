// Command discovery prints the kinds that one release serves, as the lines of
// internal/kinds/testdata/discovery.tsv.
//
//	discovery DEFAULT_URL ALL_URL
//
// The first server has its defaults. The second has --runtime-config=api/all=true, and
// its alpha and beta gates on: what only that one serves is optional.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/testing/controlplane"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: discovery DEFAULT_URL ALL_URL")
	}
	byDefault, err := discover(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	all, err := discover(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	for _, version := range slices.Sorted(maps.Keys(all)) {
		optional := slices.DeleteFunc(all[version], func(kind string) bool { return slices.Contains(byDefault[version], kind) })
		printKinds(version, "served", byDefault[version])
		printKinds(version, "optional", optional)
	}
}

func printKinds(version, how string, kinds []string) {
	if len(kinds) > 0 {
		fmt.Printf("%s\t%s\t%s\n", version, how, strings.Join(slices.Sorted(slices.Values(kinds)), " "))
	}
}

// discover returns a server's kinds, by its release and their apiVersion with a tab between.
func discover(url string) (map[string][]string, error) {
	server, err := controlplane.New(url)
	if err != nil {
		return nil, err
	}
	release, err := server.Version()
	if err != nil {
		return nil, err
	}
	var groups metav1.APIGroupList
	if err := server.Get("/apis", &groups); err != nil {
		return nil, err
	}
	paths := []string{"/api/v1"}
	for _, group := range groups.Groups {
		for _, version := range group.Versions {
			paths = append(paths, "/apis/"+version.GroupVersion)
		}
	}
	kinds := map[string][]string{}
	for _, path := range paths {
		var list metav1.APIResourceList
		if err := server.Get(path, &list); err != nil {
			return nil, err
		}
		for _, resource := range list.APIResources {
			if key := release + "\t" + list.GroupVersion; !strings.Contains(resource.Name, "/") {
				kinds[key] = append(kinds[key], resource.Kind)
			}
		}
	}
	return kinds, nil
}
