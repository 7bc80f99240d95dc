package cluster_test

import (
	"fmt"
	"log"

	"github.com/kuberules/kuberules/cluster"
)

func Example() {
	config, err := cluster.Parse("v1.33.4-eks-1a2b3c")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(config.WithGates("ImageVolume=true"))

	_, err = config.WithGates("ImageVolumes=true")
	fmt.Println(err)
	// Output:
	// 1.33 ImageVolume=true <nil>
	// 1.33 has no feature gate "ImageVolumes": it has ImageVolume
}
