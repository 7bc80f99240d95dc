package standard

import (
	"crypto/x509"
	"encoding/pem"
	"slices"

	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kuberules/kuberules/internal/report"
)

func isDecision(condition signingCondition) bool {
	return condition.Type == certificatesv1.CertificateApproved || condition.Type == certificatesv1.CertificateDenied
}

// isFinal reports whether a condition can only be true, and stays once it is there.
func isFinal(condition signingCondition) bool {
	return isDecision(condition) || condition.Type == certificatesv1.CertificateFailed
}

// keepDecision undoes a change to Approved and Denied in a write to the status, as they belong to the subresource approval.
func keepDecision(_ *report.Collector, obj, old *signingRequest) {
	before := conditionsOf(old)
	for i, condition := range obj.Status.Conditions {
		if was := before[condition.Type]; was != nil && isDecision(condition) {
			obj.Status.Conditions[i] = *was
		}
	}
}

// validateUndecided is for a write to the status, which cannot approve or deny.
func validateUndecided(c *report.Collector, obj, old *signingRequest) {
	validateSigningStatus(c, obj, old)
	before := conditionsOf(old)
	for _, condition := range obj.Status.Conditions {
		if isDecision(condition) && before[condition.Type] == nil {
			c.Forbidden(report.Root("status").Child("conditions"), "add the condition %s through the subresource approval", condition.Type)
		}
	}
}

func validateSigningStatus(c *report.Collector, obj, old *signingRequest) {
	p, seen := report.Root("status").Child("conditions"), map[certificatesv1.RequestConditionType]bool{}
	for i, condition := range obj.Status.Conditions {
		at := p.Index(i)
		c.Present(at.Child("type"), string(condition.Type), "a type, such as Approved")
		allowed := []corev1.ConditionStatus{corev1.ConditionTrue, corev1.ConditionFalse, corev1.ConditionUnknown}
		if isFinal(condition) {
			allowed = allowed[:1]
		}
		if c.Present(at.Child("status"), string(condition.Status), "a status") {
			report.OneOf(c, at.Child("status"), condition.Status, allowed...)
		}
		switch {
		case seen[condition.Type]:
			c.Duplicate(at.Child("type"), string(condition.Type), "list each type once")
		case isDecision(condition) && (seen[certificatesv1.CertificateApproved] || seen[certificatesv1.CertificateDenied]):
			c.Invalid(p, string(condition.Type), "a request is approved or denied, not both")
		}
		seen[condition.Type] = true
	}
	certificate, was := obj.Status.Certificate, old.Status.Certificate
	changed := !slices.Equal(certificate, was)
	if changed && len(certificate) > 0 && !areCertificates(certificate) {
		c.Invalid(report.Root("status").Child("certificate"), field.OmitValueType{}, "give one or more CERTIFICATE blocks in PEM")
	}
	for _, condition := range old.Status.Conditions {
		if isFinal(condition) && !seen[condition.Type] {
			c.Forbidden(p, "the condition %s is final: keep it", condition.Type)
		}
	}
	if changed && len(was) > 0 {
		c.Forbidden(report.Root("status").Child("certificate"), "a certificate is issued once: keep it")
	}
}

// conditionsOf returns those of a stored request, which has each type once.
func conditionsOf(obj *signingRequest) map[certificatesv1.RequestConditionType]*signingCondition {
	byType := map[certificatesv1.RequestConditionType]*signingCondition{}
	for i, condition := range obj.Status.Conditions {
		byType[condition.Type] = &obj.Status.Conditions[i]
	}
	return byType
}

func areCertificates(data []byte) bool {
	block, rest := pem.Decode(data)
	found := block != nil
	for ; block != nil; block, rest = pem.Decode(rest) {
		if _, err := x509.ParseCertificates(block.Bytes); err != nil || block.Type != "CERTIFICATE" || len(block.Headers) > 0 {
			return false
		}
	}
	return found
}
