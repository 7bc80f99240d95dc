package manifest

import (
	"errors"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kuberules/kuberules/internal/decode"
	"github.com/kuberules/kuberules/internal/decode/rawjson"
)

// open yields the object at value or, if that is a list, its items. depth
// counts the lists around it. open returns false once yield has.
func (s *source) open(value rawjson.Value, implied metav1.TypeMeta, depth int, yield func(Document, error) bool) bool {
	doc, err := s.document(value, implied)
	itemKind, namedList := strings.CutSuffix(doc.Kind, "List")
	if !namedList {
		return yield(doc, err)
	}
	var itemType metav1.TypeMeta
	if itemKind != "" {
		itemType = metav1.TypeMeta{APIVersion: doc.APIVersion, Kind: itemKind}
	}
	items := value.Get("items")
	if items.Type() != rawjson.Array && itemKind != "" && !decode.Knows(itemType) {
		return yield(doc, err) // Such as a custom resource called AllowList.
	}
	if depth == maxListDepth {
		return yield(doc, doc.errorAt("", errListDepth))
	}
	if err := s.checkList(doc, value, items); err != nil && !yield(doc, err) {
		return false
	}
	for _, item := range items.Elements() {
		if !s.open(item, itemType, depth+1, yield) {
			return false
		}
	}
	return true
}

// checkList returns what is wrong with a list apart from its items: above all,
// whatever would lose items without a word.
func (s *source) checkList(doc Document, list, items rawjson.Value) error {
	start, end := list.Offset(), list.Offset()+len(list.Bytes())
	if items.Type() == rawjson.Array {
		if err := s.faultIn(start, items.Offset()); err != nil {
			return err
		}
		start = items.Offset() + len(items.Bytes())
	}
	if err := s.faultIn(start, end); err != nil {
		return err
	}

	count, stray := 0, ""
	for key := range list.Members() {
		switch name := key.Text(); name {
		case "items":
			count++
		case "apiVersion", "kind", "metadata":
		default:
			stray = name
		}
	}
	switch {
	case count > 1:
		return doc.errorAt("items", errors.New("repeated: only the last is read"))
	case count == 0 && stray != "":
		return doc.errorAt(stray, errors.New("unknown field: a list keeps its objects in items"))
	case items.Type() != rawjson.Array && items.Type() != rawjson.Null:
		return doc.errorAt("items", errors.New("expected a list of objects"))
	}
	return nil
}
