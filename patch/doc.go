// Package patch answers a server-side apply or a patch as the API server would, without
// a server: what it would store, managedFields included, or why it would refuse.
//
//   - [Apply] is a server-side apply. [Merge], [Strategic] and [JSON] are the three patches.
//   - [Create] and [Update] are those of package admission, with field ownership.
//   - [Diff] and [Explain] say what an apply would change, and what would follow.
//   - [Force], [Status] and [Scale] steer a write. Each option of package admission
//     holds too, such as [admission.For].
//
// # Objects
//
// An object is of any kind that package admission takes, typed or unstructured. A result
// has the type of the argument, and shares nothing with it. Arguments are never changed.
//
// Pass live with its managedFields, which some caches strip. Without them an apply finds,
// as on the server, that "before-first-apply" owns everything, and a patch records no owner.
//
// There is no clock: an entry of managedFields that the server would stamp with the
// present time has none. Nor is the resourceVersion counted.
//
// # Errors
//
// An error is an *apierrors.StatusError, as a client would get it:
//
//   - Invalid: the outcome breaks a rule, or is no object of its kind; a JSON patch does
//     not fit; the manager's name is too long, not printable or, for an apply, empty.
//   - Conflict: an apply changes another manager's field; a resourceVersion is stale.
//   - BadRequest: the patch is malformed or renames the object; an apply has an unknown
//     field, a value of the wrong type or one key twice in a list. For some of these
//     the server itself answers 500, with no reason.
//   - RequestEntityTooLarge: the body has over 3 MiB, or over 10,000 operations. Unlike the server,
//     a write also refuses over 1,000 managers and a map of over 50,000 entries, an apply a map or
//     list of over 10,000, and a strategic patch a merged list of over 2,000.
package patch
