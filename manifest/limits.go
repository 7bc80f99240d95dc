package manifest

import (
	"bytes"
	"fmt"
)

// docs/manifests.md states these limits.
const (
	// maxDocument is ten times what the server takes, because a List is one document.
	maxDocument = 32 << 20
	// maxSkipped ends the search for the end of a document that is too large,
	// since a stream may have none.
	maxSkipped = 256 << 20
	// maxDepth is the limit of the server's parsers, which are ours too.
	maxDepth       = 10_000
	maxListDepth   = 10
	maxAliasValues = 1_000_000
	maxAliasBytes  = 16 << 20
	maxIndicators  = 2_000_000
)

var (
	errTooLarge   = fmt.Errorf("the document is larger than %d MiB: split it", maxDocument>>20)
	errEndless    = fmt.Errorf("the document has not ended after %d MiB: the rest of the input is not read", maxSkipped>>20)
	errTooDeep    = fmt.Errorf("values are nested more than %d deep, or an anchor contains itself", maxDepth)
	errListDepth  = fmt.Errorf("lists are nested more than %d deep", maxListDepth)
	errTooDense   = fmt.Errorf("the document has more than %d keys and items: split it", maxIndicators)
	errAliasLimit = fmt.Errorf("aliases expand to more than %d values or %d MiB, or an anchor contains itself",
		maxAliasValues, maxAliasBytes>>20)
)

// tooDense reports whether text could hold more YAML nodes than is safe to
// parse. A node takes two bytes to write and some 200 in memory, and the parser
// cannot be stopped midway, so the signs that announce one are counted first.
func tooDense(text []byte) bool {
	if len(text) <= maxIndicators {
		return false
	}
	count := 0
	for _, indicator := range []string{":", ",", "[", "{", "?", "- ", "-\t", "-\n", "-\r"} {
		count += bytes.Count(text, []byte(indicator))
	}
	return count > maxIndicators
}
