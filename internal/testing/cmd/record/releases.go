package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/kuberules/kuberules/internal/feature"
	"github.com/kuberules/kuberules/internal/testing/apiserver"
	"github.com/kuberules/kuberules/internal/testing/cases"
	"github.com/kuberules/kuberules/internal/testing/jsontree"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

const testdata = "internal/testing/recorded/testdata"

// releaseJob records files of testdata/releases.
type releaseJob struct {
	host     *apiserver.Host
	clusters []string
	only     regexp.Regexp
	again    bool
	report   io.Writer
}

func recordReleases(args []string, report io.Writer) error {
	j := releaseJob{report: report}
	flags := flag.NewFlagSet("record releases", flag.ExitOnError)
	flags.Func("cluster", "ask only this `cluster`, such as '1.37 AllBeta=false'; may be repeated", func(name string) error {
		j.clusters = append(j.clusters, name)
		return nil
	})
	flags.TextVar(&j.only, "only", regexp.MustCompile(""), "ask only for the cases whose id matches this `regexp`")
	flags.BoolVar(&j.again, "again", false, "also ask for the answers that the file has")
	j.host = hostFlags(flags)
	if err := flags.Parse(args); err != nil {
		return err
	}
	names := flags.Args()
	if len(names) == 0 {
		names, _ = fs.Glob(os.DirFS(filepath.Join(j.host.Root, testdata, "releases")), "*.jsonl.gz")
	}
	var errs []error
	for _, name := range names {
		if err := j.run(strings.TrimSuffix(name, ".jsonl.gz")); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", name, err))
		}
	}
	return errors.Join(errs...)
}

func hostFlags(flags *flag.FlagSet) *apiserver.Host {
	var host apiserver.Host
	flags.IntVar(&host.Port, "port", 18540, "the first of three free ports on 127.0.0.1")
	flags.StringVar(&host.Root, "root", ".", "the `directory` of the checkout")
	return &host
}

// releasesOf returns the releases that tools/releases has a version of, oldest first.
func releasesOf(root string) ([]string, error) {
	versions, err := os.ReadFile(filepath.Join(root, "tools", "releases"))
	return regexp.MustCompile(`(?m)^1\.\d+`).FindAllString(string(versions), -1), err
}

func (j *releaseJob) run(name string) error {
	path := filepath.Join(j.host.Root, testdata, "releases", name+".jsonl.gz")
	file, err := load(path, filepath.Join(j.host.Root, testdata, "cases", name+".yaml"))
	if err != nil {
		return err
	}
	if len(j.clusters) > 0 {
		file.Clusters = j.clusters
	}
	var errs []error
	for _, cluster := range file.Clusters {
		if err := j.record(name, cluster, file.Cases); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", cluster, err))
		}
		lines := make([]json.RawMessage, len(file.Cases))
		for i, c := range file.Cases {
			lines[i] = jsontree.Text(c)
		}
		if err := writeFile(path, lines); err != nil {
			return err
		}
	}
	return errors.Join(errs...)
}

// load returns the cases of source, with the answers that recording has for the same
// inputs. Without a source, they are the cases of the recording.
func load(recording, source string) (cases.File, error) {
	known, readErr := readReleaseCases(recording)
	text, err := os.ReadFile(source)
	if errors.Is(err, fs.ErrNotExist) {
		return cases.File{Clusters: usualClusters(), Cases: known}, readErr
	}
	if readErr != nil && !errors.Is(readErr, fs.ErrNotExist) {
		return cases.File{}, readErr
	}
	file, parseErr := cases.Parse(text)
	if len(file.Clusters) == 0 {
		file.Clusters = usualClusters()
	}
	input := func(c recorded.ReleaseCase) string {
		return fmt.Sprintf("%s %s %s %t", c.Op, c.Object, c.Old, c.Planted)
	}
	answers := map[string][]recorded.ReleaseAnswer{}
	for _, c := range known {
		answers[input(c)] = c.Answers
	}
	for i, c := range file.Cases {
		file.Cases[i].Answers = slices.Clone(answers[input(c)])
	}
	return file, errors.Join(err, parseErr)
}

// usualClusters are all releases with their default gates, and the newest also with all gates on.
func usualClusters() []string {
	var clusters []string
	for r := feature.Oldest; r <= feature.Newest; r++ {
		clusters = append(clusters, r.String())
	}
	return append(clusters, feature.Newest.String()+" AllAlpha=true,AllBeta=true")
}

func readReleaseCases(path string) ([]recorded.ReleaseCase, error) {
	lines, err := readFile(path)
	all := make([]recorded.ReleaseCase, len(lines))
	for i, line := range lines {
		err = errors.Join(err, json.Unmarshal(line, &all[i]))
	}
	return all, err
}

// record adds the answers of one cluster, and names the cases on which it has no verdict.
func (j *releaseJob) record(name, cluster string, all []recorded.ReleaseCase) (err error) {
	var open []*recorded.ReleaseCase
	for i := range all {
		if c := &all[i]; j.only.MatchString(c.ID) && (j.again || answerOf(c, cluster) == nil) {
			open = append(open, c)
		}
	}
	if len(open) == 0 {
		return nil
	}
	// Cases that share an old object then follow each other.
	slices.SortStableFunc(open, func(a, b *recorded.ReleaseCase) int { return bytes.Compare(oldOf(a), oldOf(b)) })

	server, err := j.host.Start(cluster)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	missed := 0
	for _, c := range open {
		old, want, err := server.Replay(c.Op, c.Object, oldOf(c), c.Planted)
		switch {
		case err == nil:
			setAnswer(c, cluster, recorded.ReleaseAnswer{Old: old, Want: want})
		case !errors.Is(err, apiserver.ErrNoVerdict):
			return fmt.Errorf("%s: %w", c.ID, err)
		default:
			if missed++; missed <= 5 {
				fmt.Fprintf(j.report, "  %s: %.300s\n", c.ID, err)
			}
		}
	}
	_, err = fmt.Fprintf(j.report, "%s, %s: %d recorded, %d without a verdict\n", name, cluster, len(open)-missed, missed)
	return err
}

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
