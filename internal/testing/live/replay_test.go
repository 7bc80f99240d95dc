package live

import (
	"encoding/json"
	"hash/crc32"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kuberules/kuberules/internal/testing/controlplane"
	"github.com/kuberules/kuberules/internal/testing/controlplane/recorder"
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

func admissionRecorder(t *testing.T) *recorder.Admission {
	t.Helper()
	admission, err := recorder.NewAdmission(server(t))
	if err != nil {
		t.Fatal(err)
	}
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
	admission := admissionRecorder(t)
	wanted, files := map[[2]string]bool{}, map[string]bool{}
	for _, c := range recorded.Admissions(t) {
		if sampled(c) {
			wanted[[2]string{c.File, c.ID}], files[c.File] = true, true
		}
	}
	if len(wanted) < 300 {
		t.Fatalf("the sample has %d cases, want at least 300", len(wanted))
	}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		for _, line := range recorded.Cases[json.RawMessage](t, "admission/"+file) {
			var c recorder.AdmissionCase
			if err := recorder.DecodeCase(line, &c); err != nil {
				t.Fatal(err)
			}
			if wanted[[2]string{file, c.ID}] {
				t.Run(file+"/"+c.ID, func(t *testing.T) { replay(t, admission, c) })
			}
		}
	}
	t.Logf("replayed %d cases", len(wanted))
}

func replay(t *testing.T, admission *recorder.Admission, want recorder.AdmissionCase) {
	got, err := admission.Record(recorder.AdmissionCase{
		ID: want.ID, Op: want.Op, Planted: want.Planted, Object: want.Object, Old: want.Old,
	})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-recorded +live):\n%s", diff)
	}
}
