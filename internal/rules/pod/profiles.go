package pod

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/report"
)

// profile is a seccomp or an AppArmor profile; the two have the same types.
type profile struct {
	kind  string
	local string
	named bool
}

// annotatedProfile returns the profile that an annotation asks for, or the zero profile.
func annotatedProfile(annotation string) profile {
	if name, ok := strings.CutPrefix(annotation, localPrefix); ok {
		return profile{"Localhost", name, true}
	}
	switch annotation {
	case runtimeProfile:
		return profile{kind: "RuntimeDefault"}
	case unconfinedProfile:
		return profile{kind: "Unconfined"}
	}
	return profile{}
}

// AppArmorProfile returns the field that an annotation stands for, or nil if no valid one can.
func AppArmorProfile(annotation string) *corev1.AppArmorProfile {
	switch p := annotatedProfile(annotation); {
	case p.kind != "" && !p.named:
		return &corev1.AppArmorProfile{Type: corev1.AppArmorProfileType(p.kind)}
	case p.local != "" && p.local == strings.TrimSpace(p.local) && len(p.local) <= maxAppArmorName:
		return &corev1.AppArmorProfile{Type: corev1.AppArmorProfileTypeLocalhost, LocalhostProfile: &p.local}
	}
	return nil
}

func annotatedSeccompProfile(annotation string) profile {
	if annotation == corev1.DeprecatedSeccompProfileDockerDefault {
		annotation = runtimeProfile
	}
	return annotatedProfile(annotation)
}

func seccompField(p *corev1.SeccompProfile) profile {
	return profile{string(p.Type), ptr.Deref(p.LocalhostProfile, ""), p.LocalhostProfile != nil}
}

func appArmorField(p *corev1.AppArmorProfile) profile {
	return profile{string(p.Type), ptr.Deref(p.LocalhostProfile, ""), p.LocalhostProfile != nil}
}

// profilesAgree compares the old annotations with the fields that replaced them.
func (k *checker) profilesAgree(spec *report.Path, annotations map[string]string) {
	if len(annotations) == 0 {
		return
	}
	ofPod := cmp.Or(k.spec.SecurityContext, &corev1.PodSecurityContext{})
	if value, ok := annotations[seccompOfPod]; ok && ofPod.SeccompProfile != nil {
		k.profileMatchesAnnotation(spec.Child("securityContext").Child("seccompProfile"), seccompField(ofPod.SeccompProfile), annotatedSeccompProfile(value))
	}
	for at, c := range containers(k.spec) {
		p := spec.Child(at.role.field()).Index(at.index).Child("securityContext")
		own := cmp.Or(c.SecurityContext, &corev1.SecurityContext{})
		if own.SeccompProfile != nil {
			if value, ok := annotations[seccompPrefix+c.Name]; ok {
				k.profileMatchesAnnotation(p.Child("seccompProfile"), seccompField(own.SeccompProfile), annotatedSeccompProfile(value))
			}
		}
		if inForce := cmp.Or(own.AppArmorProfile, ofPod.AppArmorProfile); inForce != nil && !k.runsOn(corev1.Windows) {
			if value, ok := annotations[appArmorPrefix+c.Name]; ok {
				k.profileMatchesAnnotation(p.Child("appArmorProfile"), appArmorField(inForce), annotatedProfile(value))
			}
		}
	}
}

func (k *checker) profileMatchesAnnotation(p *report.Path, inField, annotated profile) {
	const advice = "an annotation of the pod asks for another profile: remove the annotation"
	switch {
	case !slices.Contains([]string{"Localhost", "RuntimeDefault", "Unconfined"}, inField.kind):
	case inField.kind != annotated.kind:
		k.Forbidden(p.Child("type"), advice)
	case inField.kind == "Localhost" && inField != annotated:
		k.Forbidden(p.Child("localhostProfile"), advice)
	}
}
