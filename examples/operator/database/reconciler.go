package database

import (
	"context"
	"errors"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/kuberules/kuberules/statefulset"
)

// StageResizing is the stage of a Database whose claims do not have the size that it asks for.
const StageResizing statefulset.Stage = "Resizing"

// Reconciler brings one Database a step nearer to its spec.
type Reconciler struct{ client.Client }

// Reconcile implements [reconcile.Reconciler].
func (r Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	var db Database
	if err := r.Get(ctx, request.NamespacedName, &db); err != nil || db.DeletionTimestamp != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	status, err := r.advance(ctx, &db)
	if err != nil || status == db.Status {
		return reconcile.Result{}, err
	}
	db.Status = status
	return reconcile.Result{}, r.Status().Update(ctx, &db)
}

func (r Reconciler) advance(ctx context.Context, db *Database) (Status, error) {
	service, set := &corev1.Service{ObjectMeta: db.childMeta()}, &appsv1.StatefulSet{ObjectMeta: db.childMeta()}
	if err := errors.Join(
		r.keep(ctx, db, service, func() { db.fillService(&service.Spec) }),
		r.keep(ctx, db, set, func() { db.fillSet(&set.Spec) }),
	); err != nil {
		return Status{}, err
	}
	if err := r.replaceBadPods(ctx, db, set); err != nil {
		return Status{}, err
	}
	switch size := set.Spec.VolumeClaimTemplates[0].Spec.Resources.Requests.Storage(); size.Cmp(db.Spec.Storage) {
	case -1:
		return Status{StageResizing, "growing the claims to " + db.Spec.Storage.String()}, r.grow(ctx, db, set)
	case 1:
		return Status{StageResizing, fmt.Sprintf("claims cannot shrink: set storage to %s or more", size)}, nil
	}
	progress, err := statefulset.FromAPI(set).Progress()
	return Status{progress.Stage, progress.Message}, err
}

func (r Reconciler) keep(ctx context.Context, db *Database, child client.Object, fill func()) error {
	_, err := controllerutil.CreateOrUpdate(ctx, r.Client, child, func() error {
		fill()
		return controllerutil.SetControllerReference(db, child, r.Scheme())
	})
	return err
}

// replaceBadPods deletes the unready pods of a revision that has been abandoned. The
// StatefulSet controller would wait for them for ever, even once the image is corrected.
func (r Reconciler) replaceBadPods(ctx context.Context, db *Database, set *appsv1.StatefulSet) error {
	var pods corev1.PodList
	if err := r.List(ctx, &pods, client.InNamespace(db.Namespace), client.MatchingLabels(db.labels())); err != nil {
		return err
	}
	status := set.Status
	for i := range pods.Items {
		pod := statefulset.PodFromAPI(&pods.Items[i])
		abandoned := pod.Revision != status.UpdateRevision && pod.Revision != status.CurrentRevision
		if abandoned && !pod.Ready && !pod.Terminating && status.ObservedGeneration == set.Generation {
			return client.IgnoreNotFound(r.Delete(ctx, &pods.Items[i], client.Preconditions{UID: &pods.Items[i].UID}))
		}
	}
	return nil
}

// grow enlarges the claims. A set's claim templates cannot change, so it then deletes the
// set without its pods: the next reconciliation makes one that adopts them.
func (r Reconciler) grow(ctx context.Context, db *Database, set *appsv1.StatefulSet) error {
	var claims corev1.PersistentVolumeClaimList
	if err := r.List(ctx, &claims, client.InNamespace(db.Namespace), client.MatchingLabels(db.labels())); err != nil {
		return err
	}
	for i := range claims.Items {
		if requests := claims.Items[i].Spec.Resources.Requests; requests.Storage().Cmp(db.Spec.Storage) < 0 {
			requests[corev1.ResourceStorage] = db.Spec.Storage
			if err := r.Update(ctx, &claims.Items[i]); err != nil {
				return err
			}
		}
	}
	if set.DeletionTimestamp != nil {
		return nil
	}
	return r.Delete(ctx, set, client.PropagationPolicy(metav1.DeletePropagationOrphan), client.Preconditions{UID: &set.UID})
}
