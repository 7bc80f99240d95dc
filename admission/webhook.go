package admission

import (
	"net/http"

	"github.com/kuberules/kuberules/admission/internal/webhook"
	"github.com/kuberules/kuberules/internal/options"
)

// Handler returns a validating webhook for AdmissionReview v1, which is safe for
// concurrent use and keeps nothing between requests.
//
// The server has applied its own rules by the time it calls, so the handler only
// adds to them: it warns of [validation.SourceReference] and
// [validation.SourceAdvice] on a create, an update or a status update. Under
// [Strict] it denies a breach of the reference that the old object did not have,
// unless a newer cluster could be the cause. Everything else is allowed:
// other kinds (but see [AllKinds]), versions, operations and subresources, whatever the
// cluster's own controllers write, and with a warning an object that cannot be decoded.
// [For], [Silence] and the option of a crd.Set apply; other options do nothing.
//
// An answer has at most 10 warnings and 20 causes, and counts the rest. What is no
// review gets a line of text and an HTTP error: 405 unless it is a POST, 415 unless
// it is application/json, 413 above 40 MiB, and otherwise 400.
func Handler(opts ...Option) http.Handler { return webhook.New(options.Apply(opts)) }
