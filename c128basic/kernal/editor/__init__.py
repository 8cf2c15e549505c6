"""The screen editor of both screens. Its state is in zero page, as on the real machine."""

from c128basic.kernal.editor.editor import Editor

__all__ = ["Editor"]
