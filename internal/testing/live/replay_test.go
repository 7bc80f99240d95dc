package live

import (
	"hash/crc32"
	"slices"
	"testing"

	"github.com/kuberules/kuberules/internal/testing/apiserver"
	"github.com/kuberules/kuberules/internal/testing/controlplane"
	"github.com/kuberules/kuberules/internal/testing/jsontree"
	"github.com/kuberules/kuberules/internal/testing/recorded"
)

const release = "1.34.3"

// server returns a client for the live server, which must be of the recorded release.
func server(t *testing.T) *controlplane.Client {
	t.Helper()
	client := controlplane.ForTest(t)
	if version, err := client.Version(); err != nil || version != release {
		t.Fatalf("the server's version is %q (error: %v), want %s", version, err, release)
	}
	return client
}

func dryRuns(t *testing.T) *apiserver.Server {
	t.Helper()
	admission := apiserver.Live(server(t))
	t.Cleanup(func() {
		if err := admission.Close(); err != nil {
			t.Error(err)
		}
	})
	return admission
}

// sampled picks one case in twelve by its id, so that a case stays in or out of
// the sample when others are added.
func sampled(c recorded.Admission) bool {
	return c.Server == release && !c.GateOff() && crc32.ChecksumIEEE([]byte(c.File+"/"+c.ID))%12 == 0
}

func TestServerRepeatsRecordedAnswers(t *testing.T) {
	server := dryRuns(t)
	sample := slices.DeleteFunc(recorded.Admissions(t), func(c recorded.Admission) bool { return !sampled(c) })
	if len(sample) < 300 {
		t.Fatalf("the sample has %d cases, want at least 300", len(sample))
	}
	for _, want := range sample {
		got := want
		var err error
		if got.Old, got.Want, err = server.Replay(want.Op, want.Object, want.Old, want.Planted); err != nil {
			t.Fatalf("%s: %s: %v", want.File, want.ID, err)
		}
		read := recorded.Decode[jsontree.Object]
		if found := jsontree.Differences(*read(t, encode(t, want)), *read(t, encode(t, got))); found != nil {
			t.Errorf("%s: %s (recorded -> live): %v", want.File, want.ID, found)
		}
	}
}
