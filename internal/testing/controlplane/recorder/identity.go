package recorder

import (
	"cmp"
	"net/http"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type identityCase struct {
	labelled
	Set      object     `json:"set"`
	Revision string     `json:"revision"`
	ScaleTo  object     `json:"scaleTo,omitempty"`
	Want     identities `json:"want"`
}

type identities struct {
	Pods                    []podIdentity `json:"pods"`
	Claims                  []member      `json:"claims"`
	StatusReplicas          int32         `json:"statusReplicas"`
	Refused                 []refusal     `json:"refused,omitempty"`
	Scaled                  *scaled       `json:"scaled,omitempty"`
	ClaimsLeftAfterDeletion []string      `json:"claimsLeftAfterDeletion"`
}

type scaled struct {
	Terminating []string `json:"terminating"`
	Claims      []member `json:"claims"`
	ClaimsLeft  []string `json:"claimsLeft"`
}

// member is the metadata that the controller decides for a pod or a claim.
type member struct {
	Name            string            `json:"name"`
	GenerateName    string            `json:"generateName,omitempty"`
	Labels          map[string]string `json:"labels,omitempty"`
	Annotations     map[string]string `json:"annotations,omitempty"`
	OwnerReferences []owner           `json:"ownerReferences"`
}

type owner struct {
	APIVersion         string `json:"apiVersion"`
	Kind               string `json:"kind"`
	Name               string `json:"name"`
	Controller         *bool  `json:"controller,omitempty"`
	BlockOwnerDeletion *bool  `json:"blockOwnerDeletion,omitempty"`
}

type podIdentity struct {
	member
	Hostname  string          `json:"hostname"`
	Subdomain string          `json:"subdomain,omitempty"`
	Volumes   []corev1.Volume `json:"volumes"`
}

// startCollecting starts a control plane with the StatefulSet controller and the garbage collector.
func (p *plane) startCollecting() error {
	// That plugin gives claims a finalizer, which no controller here would take off.
	if err := p.startAudited("--disable-admission-plugins=StorageObjectInUseProtection"); err != nil {
		return err
	}
	return p.runControllers("statefulset", "garbagecollector")
}

func recordIdentities(p *plane, cases []identityCase) error {
	if err := p.startCollecting(); err != nil {
		return err
	}
	var writes map[string][]write
	settle := func() (err error) {
		if err := p.awaitCollection(); err != nil {
			return err
		}
		writes, err = p.writes()
		return err
	}
	readAndScale := func(c *identityCase, namespace string) error {
		c.Want = identities{Refused: refusals(writes[namespace])}
		if err := p.readMembers(c, namespace); err != nil || c.ScaleTo == nil {
			return err
		}
		return p.patchSpec(setPath(namespace, c.Set), c.ScaleTo)
	}
	readClaimsLeft := func(c *identityCase, namespace string) (err error) {
		c.Want.ClaimsLeftAfterDeletion, err = p.claimNames(namespace)
		return err
	}
	releasePods := func(_ *identityCase, namespace string) error {
		_, err := p.releaseTerminating(namespace)
		return err
	}
	return inRounds(cases, settle, p.createSet, readAndScale, p.finishScaling, p.deleteSet, releasePods, readClaimsLeft)
}

func (p *plane) createSet(c *identityCase, namespace string) (err error) {
	if err := holdsPods(c.Set); err != nil {
		return err
	}
	if c.Set, err = p.create(statefulSets(namespace), namespace, c.Set); err != nil {
		return err
	}
	delete(c.Set, "status")
	return nil
}

func (p *plane) readMembers(c *identityCase, namespace string) error {
	var set struct{ Status setStatus }
	if err := p.Get(setPath(namespace, c.Set), &set); err != nil {
		return err
	}
	c.Revision, c.Want.StatusReplicas = set.Status.UpdateRevision, set.Status.Replicas
	pods, err := list[corev1.Pod](p, core(namespace, "pods"))
	if err != nil {
		return err
	}
	claimed := len(claimTemplateNames(c.Set))
	c.Want.Pods = []podIdentity{}
	for _, pod := range pods {
		// The claims' volumes come first, in an order that varies from run to run.
		volumes := orEmpty(pod.Spec.Volumes)
		slices.SortFunc(volumes[:min(claimed, len(volumes))], func(a, b corev1.Volume) int { return cmp.Compare(a.Name, b.Name) })
		c.Want.Pods = append(c.Want.Pods, podIdentity{memberFrom(pod.ObjectMeta), pod.Spec.Hostname, pod.Spec.Subdomain, volumes})
	}
	c.Want.Claims, err = p.claims(namespace)
	return err
}

func claimTemplateNames(set object) map[string]bool {
	names := map[string]bool{}
	for _, template := range lookup[[]any](set, "spec", "volumeClaimTemplates") {
		fields, _ := template.(object)
		names[nameOf(fields)] = true
	}
	return names
}

// finishScaling reads the claims while the surplus pods are terminating, and
// then lets those go.
func (p *plane) finishScaling(c *identityCase, namespace string) (err error) {
	if c.ScaleTo == nil {
		return nil
	}
	c.Want.Scaled = new(scaled)
	if c.Want.Scaled.Claims, err = p.claims(namespace); err != nil {
		return err
	}
	c.Want.Scaled.Terminating, err = p.releaseTerminating(namespace)
	return err
}

func (p *plane) deleteSet(c *identityCase, namespace string) (err error) {
	if c.ScaleTo != nil {
		if c.Want.Scaled.ClaimsLeft, err = p.claimNames(namespace); err != nil {
			return err
		}
	}
	return p.Call(http.MethodDelete, setPath(namespace, c.Set), nil, nil)
}

// releaseTerminating lets the terminating pods go, and returns their names.
func (p *plane) releaseTerminating(namespace string) ([]string, error) {
	pods, err := list[metav1.PartialObjectMetadata](p, core(namespace, "pods"))
	names := []string{}
	for _, pod := range pods {
		if pod.DeletionTimestamp != nil && err == nil {
			names = append(names, pod.Name)
			err = release(p.Client, core(namespace, "pods/"+pod.Name))
		}
	}
	return names, err
}

// awaitCollection is awaitQuiet, after the garbage collector has shown that it
// runs by deleting an object whose owner does not exist.
func (p *plane) awaitCollection() error {
	configMaps := core(metav1.NamespaceDefault, "configmaps")
	orphan := object{"metadata": metav1.ObjectMeta{
		Name:            "marker",
		OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "absent", UID: "absent"}},
	}}
	if err := p.Call(http.MethodPost, configMaps, orphan, nil); err != nil {
		return err
	}
	err := await("the garbage collector", func() (bool, error) {
		response, err := p.Do(http.MethodGet, configMaps+"/marker", nil)
		return response.Code == http.StatusNotFound, err
	})
	if err != nil {
		return err
	}
	return p.awaitQuiet()
}

func (p *plane) claims(namespace string) ([]member, error) {
	items, err := list[metav1.PartialObjectMetadata](p, core(namespace, "persistentvolumeclaims"))
	claims := []member{}
	for _, item := range items {
		claims = append(claims, memberFrom(item.ObjectMeta))
	}
	return claims, err
}

func (p *plane) claimNames(namespace string) ([]string, error) {
	claims, err := p.claims(namespace)
	names := []string{}
	for _, claim := range claims {
		names = append(names, claim.Name)
	}
	return names, err
}

func memberFrom(meta metav1.ObjectMeta) member {
	owners := []owner{}
	for _, o := range meta.OwnerReferences {
		owners = append(owners, owner{o.APIVersion, o.Kind, o.Name, o.Controller, o.BlockOwnerDeletion})
	}
	return member{meta.Name, meta.GenerateName, meta.Labels, meta.Annotations, owners}
}
