// Package secret decides what ah never shows: whole files, by their names and git
// attributes, and keys, tokens and lines of such files, wherever they stand.
//
// Invariant: all text that is quoted to a reader passes a Screen. Limit: a
// credential of no known form, in a file of an ordinary name, is not recognised.
package secret

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// MinCopySize is the least that a secret must hold for its copies to be secrets
// too. Too many files hold only "{}" and a newline.
const MinCopySize = 4

// NamedIn is Named for a path below root, whose own name can matter, as in .kube/config.
func NamedIn(root, file string) bool {
	if !strings.Contains(file, "/") {
		file = root + "/" + file
	}
	return Named(file)
}

// SensitiveIn is NamedIn, and adds the files that often hold secrets among other settings.
// Those are not shown either, but snapshots keep them.
func SensitiveIn(root, file string) bool {
	folder, name := path.Split(file)
	return sensitiveNames(root, folder)(name)
}

// sensitiveNames gives SensitiveIn for the names in one folder: "" or "a/b/".
func sensitiveNames(root, folder string) func(name string) bool {
	own, holder := path.Base(path.Clean(folder)), holderName(cmp.Or(folder, root))
	return func(name string) bool {
		name = plainName(name)
		return isSecretName(holder, name) || oftenHoldsSecrets(own, name)
	}
}

func holderName(folder string) string { return strings.ToLower(path.Base(folder)) }

// plainName is in lower case, and lacks a backup's ending.
func plainName(name string) string {
	name = strings.TrimSuffix(strings.ToLower(name), "~")
	for _, backup := range []string{".bak", ".backup", ".old", ".orig"} {
		name = strings.TrimSuffix(name, backup)
	}
	return name
}

func oftenHoldsSecrets(folder, name string) bool {
	extension := path.Ext(strings.TrimPrefix(name, "."))
	isBare := extension == "" || extension == ".txt" // as a file that holds one value is
	switch extension = path.Ext(name); {
	case slices.Contains([]string{".tfvars", ".kubeconfig", ".secret", ".secrets", ".p8", ".ovpn", ".terraformrc"}, extension):
	case strings.HasSuffix(name, ".tfvars.json"), strings.HasPrefix(name, ".dev.vars"), strings.Contains(name, "firebase-adminsdk"):
	case slices.Contains([]string{"local.settings.json", "key.properties", "keystore.properties", "rclone.conf", ".authinfo", ".htdigest", ".sentryclirc"}, name):
	case folder == ".secrets", isBare && (folder == "secrets" || namesPassword(strings.TrimSuffix(name, ".txt"))):
	case isData(extension) && namesSecrets(strings.TrimSuffix(name, extension)):
	default:
		return false
	}
	return !isExample(name)
}

// namesPassword covers db_password, .vault_pass and api-key.
func namesPassword(stem string) bool {
	last := stem[strings.LastIndexAny(stem, "-_.")+1:]
	if last == "pass" {
		return strings.Contains(stem, "vault")
	}
	return slices.Contains([]string{"password", "passwords", "token", "apikey"}, last) || strings.HasSuffix(strings.ReplaceAll(stem, "-", "_"), "api_key")
}

// namesSecrets covers secrets.prod and app-secrets, but not secrets-scan.
func namesSecrets(stem string) bool {
	for part := range strings.SplitSeq(stem, ".") {
		switch part[strings.LastIndexAny(part, "-_")+1:] {
		case "secret", "secrets", "creds", "kubeconfig":
			return true
		}
	}
	return strings.HasPrefix(stem, "gha-creds-") || strings.HasPrefix(stem, "kubeconfig")
}

// Named reports whether the slash-separated path looks like a secret file, which is
// neither shown nor, unless git tracks it, kept.
func Named(file string) bool {
	folder, name := path.Split(file)
	return isSecretName(holderName(folder), plainName(name))
}

// isSecretName takes a plain name, and that of its folder in lower case.
func isSecretName(folder, name string) bool {
	extension := path.Ext(name)
	switch extension {
	case ".pem", ".key", ".p12", ".pfx", ".jks", ".keystore", ".ppk", ".kdbx", ".tfstate":
		return true
	case ".pub":
		return false
	}
	if strings.HasPrefix(name, ".env") || extension == ".env" {
		return !isExample(name)
	}
	if isSSHKey(folder, name) {
		return !isExample(name)
	}
	switch name {
	case ".my.cnf", ".s3cfg", ".boto", ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".dockercfg", ".vault-token":
		return true
	case "config.json":
		return folder == ".docker"
	case "config":
		return folder == ".kube"
	}
	stem := strings.TrimPrefix(strings.TrimSuffix(name, extension), ".")
	if stem == "" {
		stem, extension = extension[min(1, len(extension)):], ""
	}
	looksSecret := isData(extension) && isSecretStem(stem)
	isAccountKey := extension == ".json" && isServiceAccount(stem)
	return (looksSecret || isAccountKey) && !isExample(name)
}

// isSSHKey covers id_rsa.work, and a key of any name beside ssh's own files.
func isSSHKey(folder, name string) bool {
	switch first, _, _ := strings.Cut(name, "."); first {
	case "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519":
		return true
	case "config", "known_hosts", "authorized_keys", "allowed_signers", "rc":
		return false
	}
	return folder == ".ssh"
}

func isServiceAccount(stem string) bool {
	return strings.Contains(stem, "serviceaccount") || strings.Contains(stem, "service-account") || strings.Contains(stem, "service_account")
}

// isData tells credentials.json from source code such as credentials.go.
func isData(extension string) bool {
	switch extension {
	case "", ".json", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".conf", ".xml", ".csv", ".txt", ".properties":
		return true
	}
	return false
}

func isSecretStem(stem string) bool {
	for _, prefix := range []string{"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "client_secret", "credentials"} {
		if strings.HasPrefix(stem, prefix) {
			return true
		}
	}
	return stem == "secrets" || strings.HasSuffix(stem, "credentials")
}

func isExample(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"example", "sample", "template", "dist"}, word)
	})
}
