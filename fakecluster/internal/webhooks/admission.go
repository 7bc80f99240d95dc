package webhooks

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"sync"
	"time"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	admissionv1 "k8s.io/api/admission/v1"
	admissionv1beta1 "k8s.io/api/admission/v1beta1"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/uuid"
	webhookerrors "k8s.io/apiserver/pkg/admission/plugin/webhook/errors"
	webhookrequest "k8s.io/apiserver/pkg/admission/plugin/webhook/request"
	webhookutil "k8s.io/apiserver/pkg/util/webhook"
	"k8s.io/utils/ptr"

	"github.com/kuberules/kuberules/internal/plugins"
	"github.com/kuberules/kuberules/internal/request/patching"
	"github.com/kuberules/kuberules/internal/rules/admissionregistration"
)

// webhook also stands for a validating one, which has fewer fields.
type webhook = admissionregistrationv1.MutatingWebhook

// exchange is one call of a webhook.
type exchange struct {
	hook     webhook
	mutating bool
	call     *plugins.Call
	request  *admissionv1.AdmissionRequest

	// Either the response is set, or the reason why there is none.
	response *webhookrequest.AdmissionResponse
	failure  error
}

// Mutate is the plugin MutatingAdmissionWebhook. It calls one webhook after another.
func (c *Client) Mutate(pass *plugins.Pass) error {
	for _, configuration := range plugins.List[*admissionregistrationv1.MutatingWebhookConfiguration](pass, "") {
		for i, hook := range configuration.Webhooks {
			e, err := prepareCall(pass, hook)
			if e != nil {
				e.mutating = true
				err = pass.Invoke(configuration.Name+"/"+strconv.Itoa(i), hook.ReinvocationPolicy, func() error {
					e.response, e.failure = c.review(pass.Env.Context, e)
					if err := e.verdict(pass); err != nil || e.failure != nil {
						return err
					}
					return e.applyPatch()
				})
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Validate is the plugin ValidatingAdmissionWebhook. It calls all webhooks at once, and
// returns the refusal of the first in their order.
func (c *Client) Validate(pass *plugins.Pass) (refusal error) {
	var exchanges []*exchange
	for _, configuration := range plugins.List[*admissionregistrationv1.ValidatingWebhookConfiguration](pass, "") {
		for _, hook := range configuration.Webhooks {
			if e, err := prepareCall(pass, admissionregistration.AsMutating(hook)); err != nil {
				return err
			} else if e != nil {
				exchanges = append(exchanges, e)
			}
		}
	}
	var calls sync.WaitGroup
	for _, e := range exchanges {
		calls.Add(1)
		go func() {
			defer calls.Done()
			e.response, e.failure = c.review(pass.Env.Context, e)
		}()
	}
	calls.Wait()
	for _, e := range exchanges {
		refusal = cmp.Or(refusal, e.verdict(pass))
	}
	return refusal
}

// prepareCall returns nil if the webhook is not to be called.
func prepareCall(pass *plugins.Pass, hook webhook) (*exchange, error) {
	call, err := pass.Match(plugins.Criteria{
		Rules: hook.Rules, MatchPolicy: hook.MatchPolicy, NamespaceSelector: hook.NamespaceSelector, ObjectSelector: hook.ObjectSelector,
	})
	if call == nil {
		return nil, err
	}
	e := &exchange{hook: hook, call: call}
	if e.request, err = call.Review(); err != nil {
		return nil, err
	}
	switch holds, err := call.Conditions(hook.MatchConditions); {
	case err != nil && !e.failsOpen():
		resource := schema.GroupResource{Group: e.request.RequestResource.Group, Resource: e.request.RequestResource.Resource}
		return nil, apierrors.NewForbidden(resource, e.request.Name, fmt.Errorf("a match condition of the webhook %q has failed: %w", hook.Name, err))
	case err != nil || !holds:
		return nil, nil
	}
	e.request.UID = uuid.NewUUID()
	return e, nil
}

func (e *exchange) failsOpen() bool {
	return ptr.Deref(e.hook.FailurePolicy, admissionregistrationv1.Fail) == admissionregistrationv1.Ignore
}

func (c *Client) review(ctx context.Context, e *exchange) (*webhookrequest.AdmissionResponse, error) {
	version, err := reviewVersion(e.hook.AdmissionReviewVersions)
	if err != nil {
		return nil, err
	}
	// The two versions have the same fields, but less is demanded of an answer in v1beta1.
	review, answer := admissionv1.AdmissionReview{Request: e.request}, runtime.Object(new(admissionv1.AdmissionReview))
	review.APIVersion, review.Kind = admissionv1.GroupName+"/"+version, "AdmissionReview"
	if version == admissionv1beta1.SchemeGroupVersion.Version {
		answer = new(admissionv1beta1.AdmissionReview)
	}
	timeout := time.Duration(ptr.Deref(e.hook.TimeoutSeconds, 10)) * time.Second
	if err := c.post(ctx, e.hook.ClientConfig, timeout, &review, answer); err != nil {
		return nil, err
	}
	return webhookrequest.VerifyAdmissionResponse(e.request.UID, e.mutating, answer)
}

// verdict passes the webhook's warnings on, and returns the error that refuses the request, if any.
func (e *exchange) verdict(pass *plugins.Pass) error {
	if e.failure != nil {
		return e.unreachable(e.failure)
	}
	for _, warning := range e.response.Warnings {
		pass.Warn(warning)
	}
	if !e.response.Allowed {
		return webhookerrors.ToStatusErr(e.hook.Name, e.response.Result)
	}
	return nil
}

// unreachable returns what the failure policy makes of a call that has given no usable answer.
func (e *exchange) unreachable(reason error) error {
	if e.failsOpen() {
		return nil
	}
	return apierrors.NewInternalError(&webhookutil.ErrCallingWebhook{WebhookName: e.hook.Name, Reason: reason})
}

// applyPatch heeds the failure policy only for a patch that cannot be read, as a server does.
func (e *exchange) applyPatch() error {
	if len(e.response.Patch) == 0 {
		return nil
	}
	patch, err := jsonpatch.DecodePatch(e.response.Patch)
	if err != nil {
		return e.unreachable(fmt.Errorf("its patch cannot be read: %w", err))
	}
	if len(patch) == 0 {
		return nil
	}
	patched, err := patching.ApplyJSONPatch(patch, e.request.Object.Raw)
	if err == nil {
		err = e.call.Replace(patched)
	}
	if err == nil {
		return nil
	}
	failure := fmt.Errorf("the patch of the webhook %q cannot be applied: %w", e.hook.Name, err)
	if apierrors.IsBadRequest(err) {
		return apierrors.NewBadRequest(failure.Error())
	}
	return apierrors.NewInternalError(failure)
}
