package kuberules_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func pages(t *testing.T) (all []string) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "examples/*/*.md"} {
		matches, err := filepath.Glob(pattern)
		if err != nil || matches == nil {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		all = append(all, matches...)
	}
	return all
}

func TestEachGoSnippetIsCodeOfTheModule(t *testing.T) {
	oneLine := func(code string) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(code, "// Output:", "")), " ")
	}
	var module strings.Builder
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err == nil && filepath.Ext(path) == ".go" {
			module.WriteString(oneLine(readFile(t, path)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	snippets, count := regexp.MustCompile("(?s)```go\n(.*?)```"), 0
	for _, page := range pages(t) {
		for _, snippet := range snippets.FindAllStringSubmatch(readFile(t, page), -1) {
			if count++; !strings.Contains(module.String(), oneLine(snippet[1])) {
				t.Errorf("%s: no Go file has this:\n%s", page, snippet[1])
			}
		}
	}
	if count == 0 {
		t.Error("the manual has no Go code")
	}
}

// anchors returns those that GitHub gives the headings of a page.
func anchors(page string) (found []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(page, -1) {
		found = append(found, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-"))
	}
	return found
}

func TestLinksLeadToFilesAndHeadings(t *testing.T) {
	links := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	for _, page := range pages(t) {
		for _, link := range links.FindAllStringSubmatch(readFile(t, page), -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" && !slices.Contains(anchors(readFile(t, target)), link[2]) {
				t.Errorf("%s: %s has no heading for #%s", page, target, link[2])
			}
		}
	}
}
