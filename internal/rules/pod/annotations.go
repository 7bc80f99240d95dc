package pod

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kuberules/kuberules/internal/release/feature"
	"github.com/kuberules/kuberules/internal/report"
)

// annotations checks those annotations that the server reads.
func (k *checker) annotations(p *report.Path, annotations map[string]string) {
	var special []string
	for key := range annotations {
		if isSpecialAnnotation(key) {
			special = append(special, key)
		}
	}
	if len(special) == 0 {
		return
	}
	slices.Sort(special)
	containerNames := sets.New[string]()
	for _, c := range containers(k.spec) {
		containerNames.Insert(c.Name)
	}

	for _, key := range special {
		switch value := annotations[key]; {
		case key == corev1.MirrorPodAnnotationKey:
			if k.spec.NodeName == "" {
				k.Invalid(p.Key(key), value, "a mirror pod belongs to a node: set nodeName, or remove it")
			}
		case key == corev1.PodDeletionCost:
			if k.On(feature.PodDeletionCost) && !isDeletionCost(value) && k.refuses(badDeletionCost) {
				k.Invalid(p.Key(key), value, `use a 32-bit integer, without a "+" or leading zeros`)
			}
		case key == corev1.TolerationsAnnotationKey:
			k.tolerationsAnnotation(p, key, value)
		case strings.HasPrefix(key, appArmorPrefix):
			k.appArmorAnnotation(p.Key(key), containerNames, strings.TrimPrefix(key, appArmorPrefix), value)
		default:
			k.seccompAnnotation(p.OddKey(report.DottedKey, key), value)
		}
	}
}

const (
	appArmorPrefix = corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix
	seccompPrefix  = corev1.SeccompContainerAnnotationKeyPrefix
	seccompOfPod   = corev1.SeccompPodAnnotationKey

	// The values of both families of annotations.
	runtimeProfile    = "runtime/default"
	unconfinedProfile = "unconfined"
	localPrefix       = "localhost/"
)

func isSpecialAnnotation(key string) bool {
	switch key {
	case corev1.MirrorPodAnnotationKey, corev1.PodDeletionCost, corev1.TolerationsAnnotationKey, seccompOfPod:
		return true
	}
	return strings.HasPrefix(key, appArmorPrefix) || strings.HasPrefix(key, seccompPrefix)
}

func isDeletionCost(value string) bool {
	_, err := strconv.ParseInt(value, 10, 32)
	return err == nil && value[0] != '+' && (value[0] != '0' || value == "0")
}

func (k *checker) tolerationsAnnotation(p *report.Path, key, value string) {
	if value == "" {
		return
	}
	var tolerations []corev1.Toleration
	if err := json.Unmarshal([]byte(value), &tolerations); err != nil {
		k.Invalid(p.OddKey(report.NoKey, key), key, "use a JSON list of tolerations or, better, spec.tolerations")
		return
	}
	k.tolerations(p.OddKey(report.DottedKey, key), tolerations)
}

func (k *checker) seccompAnnotation(p *report.Path, value string) {
	if file, ok := strings.CutPrefix(value, localPrefix); ok {
		k.relativePath(p, file)
	} else if annotatedSeccompProfile(value) == (profile{}) {
		k.Invalid(p, value, "use %s", report.Choices(runtimeProfile, unconfinedProfile, localPrefix+"<file>"))
	}
}

func (k *checker) appArmorAnnotation(p *report.Path, containerNames sets.Set[string], container, value string) {
	if !containerNames.Has(container) {
		k.Invalid(p, container, "end the key with the name of a container")
	}
	if value != "" && annotatedProfile(value) == (profile{}) {
		k.Invalid(p, value, "use %s", report.Choices(runtimeProfile, unconfinedProfile, localPrefix+"<name>"))
	}
}
