package main

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/kuberules/kuberules/internal/testing/jsontree"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

// oldOf returns the old object as it was written or, if the file lacks that, as the
// cluster that kept most of it stored it.
func oldOf(c *recorded.ReleaseCase) json.RawMessage {
	old := c.Old
	for _, a := range c.Answers {
		if c.Old == nil && len(a.Old) > len(old) {
			old = a.Old
		}
	}
	return old
}

func answerOf(c *recorded.ReleaseCase, cluster string) *recorded.ReleaseAnswer {
	for i, a := range c.Answers {
		if slices.Contains(a.Clusters, cluster) {
			return &c.Answers[i]
		}
	}
	return nil
}

// setAnswer files the answer of a cluster with those that are the same.
func setAnswer(c *recorded.ReleaseCase, cluster string, answer recorded.ReleaseAnswer) {
	if former := answerOf(c, cluster); former != nil {
		former.Clusters = slices.DeleteFunc(slices.Clone(former.Clusters), func(name string) bool { return name == cluster })
	}
	content := contentOf(answer)
	i := slices.IndexFunc(c.Answers, func(a recorded.ReleaseAnswer) bool { return reflect.DeepEqual(contentOf(a), content) })
	if i < 0 {
		i, c.Answers = len(c.Answers), append(c.Answers, answer)
	}
	c.Answers[i].Clusters = slices.Sorted(slices.Values(append(slices.Clone(c.Answers[i].Clusters), cluster)))
	c.Answers = slices.DeleteFunc(c.Answers, func(a recorded.ReleaseAnswer) bool { return len(a.Clusters) == 0 })
	slices.SortFunc(c.Answers, func(a, b recorded.ReleaseAnswer) int { return slices.Compare(a.Clusters, b.Clusters) })
}

// contentOf returns an answer without its clusters, in a form in which the order of keys does not count.
func contentOf(a recorded.ReleaseAnswer) jsontree.Object {
	content, _ := jsontree.Parse(jsontree.Text(a))
	delete(content, "clusters")
	return content
}
