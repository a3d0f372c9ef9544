package txn

import (
	"bytes"
	"context"
	"errors"
	"hash/crc32"

	"golang.org/x/sys/unix"

	"ah/lib/internal/tree/workspace"
	"ah/lib/patch"
)

func (c *commit) stageAll(ctx context.Context) error {
	err := c.each(ctx, c.stage)
	if err == nil && c.Staged != nil {
		c.Staged()
	}
	return err
}

// stage writes entry i's new file under its spare name.
func (c *commit) stage(cursor *workspace.Cursor, i int) error {
	content, e := c.changes[i].After, &c.entries[i]
	if content == nil {
		return nil
	}
	attributes, staged := attributesOf(cursor, content), c.staged(i)
	var info workspace.Info
	err := at(cursor, staged, func(p place) (err error) {
		if content.Mode != patch.Symlink {
			info, err = c.stageFile(p, content, attributes)
			return err
		}
		if err := c.disk.symlink(string(bytes.Join(content.Pieces, nil)), p); err != nil {
			return err
		}
		info, err = cursor.Stat(staged)
		return err
	})
	e.new = stampOf(info)
	for _, piece := range content.Pieces {
		e.newSum = crc32.Update(e.newSum, crc32.IEEETable, piece)
	}
	return failed("write", e.path, err)
}

func (c *commit) stageFile(p place, content *Content, attributes []attribute) (workspace.Info, error) {
	if content.Like == nil {
		return c.writeFile(p, content.permissions(), content, nil)
	}
	// Nobody may open it before it has the old file's owner.
	const private = 0o600
	info, err := c.writeFile(p, private, content, attributes)
	if err != nil || info.Mode&workspace.PermissionBits != private || content.permissions()&0o777 == private {
		return info, err
	}
	// Where chmod is refused, permissions can only be given from the start.
	if err := c.disk.remove(p); err != nil {
		return info, err
	}
	return c.writeFile(p, content.permissions()&0o777, content, attributes)
}

func (c *Content) permissions() uint32 {
	switch {
	case c.Like != nil:
		return permissionsLike(*c.Like, c.Mode) &^ c.Mask
	case c.Mode == patch.Executable:
		return 0o777 &^ c.Mask
	}
	return 0o666 &^ c.Mask
}

func (c *commit) writeFile(p place, permissions uint32, content *Content, attributes []attribute) (info workspace.Info, err error) {
	fd, err := c.disk.create(p, permissions)
	if err != nil {
		return info, err
	}
	defer func() {
		if closeErr := unix.Close(fd); err == nil {
			err = closeErr
		}
	}()
	if err := c.disk.write(fd, content.Pieces); err != nil {
		return info, err
	}
	if info, err = workspace.InfoOf(fd); err == nil && content.Like != nil {
		info, err = c.inherit(fd, info, content, attributes)
	}
	if err == nil && !c.flushesVolume(len(c.entries), fd, info.Device) {
		err = c.flush(fd)
	}
	return info, err
}

// inherit gives a new file the owner, attributes and permissions of the old.
// Only root can give a file away; anyone else keeps what they can.
func (c *commit) inherit(fd int, info workspace.Info, content *Content, attributes []attribute) (workspace.Info, error) {
	like := content.Like
	permissions := content.permissions()
	if info.UID != like.UID && c.disk.chown(fd, int(like.UID), -1) != nil {
		permissions &^= unix.S_ISUID
	}
	if info.GID != like.GID && c.disk.chown(fd, -1, int(like.GID)) != nil {
		permissions &^= unix.S_ISGID
	}
	setAttributes(fd, attributes)
	if err := c.disk.chmod(fd, permissions); err != nil && !unavailable(err) {
		return info, err
	}
	return workspace.InfoOf(fd)
}

// permissionsLike gives those of a file that is like another and has the given git mode.
// Whoever may read a file that becomes executable may run it.
func permissionsLike(like workspace.Info, mode patch.Mode) uint32 {
	permissions := like.Mode & workspace.PermissionBits
	switch mode {
	case like.GitMode():
		return permissions
	case patch.Executable:
		return permissions | unix.S_IXUSR | permissions&0o444>>2
	default:
		return permissions &^ 0o111
	}
}

// failed tells a tree that is not as planned from a disk that does not work.
func failed(verb, path string, err error) error {
	if workspace.IsAbsent(err) || errors.Is(err, unix.EEXIST) || errors.Is(err, unix.ENOTEMPTY) {
		return workspace.Changed(path)
	}
	return workspace.Failed(verb, path, err)
}
