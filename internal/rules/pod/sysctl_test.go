package pod_test

import "testing"

func TestSysctls(t *testing.T) {
	check(t, errorsOf, "1.34", []row{
		{"slashes and underscores", `securityContext: {sysctls: [{name: net/ipv4/ip_forward}]}`, ""},
		{"each is set once", `securityContext: {sysctls: [{name: a}, {name: a}]}`, "securityContext.sysctls[1].name Duplicate"},
		{
			"the node's network is not the pod's to tune",
			`hostNetwork: true, securityContext: {sysctls: [{name: net.core.somaxconn}]}`,
			"securityContext.sysctls[0].name Invalid",
		},
		{"another part of the kernel is", `hostIPC: true, securityContext: {sysctls: [{name: kernel.hostname}]}`, ""},
	})
}

func TestEveryIPCSysctlNeedsItsOwnNamespace(t *testing.T) {
	for _, name := range []string{
		"kernel.sem", "kernel.msg", "kernel.msgmax", "kernel.msgmnb", "kernel.msgmni",
		"kernel.shm", "kernel.shmall", "kernel.shmmax", "kernel.shmmni", "kernel.shm_rmid_forced", "fs.mqueue.msg_max",
	} {
		sysctl := "securityContext: {sysctls: [{name: " + name + "}]}"
		check(t, errorsOf, "1.34", []row{
			{name + " in the pod's namespace", sysctl, ""},
			{name + " in the node's", "hostIPC: true, " + sysctl, "securityContext.sysctls[0].name Invalid"},
		})
	}
}
