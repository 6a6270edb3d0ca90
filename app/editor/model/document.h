// The recipe's text, its history, and the file that it is kept in.
#ifndef TERRANE_EDITOR_DOCUMENT_H
#define TERRANE_EDITOR_DOCUMENT_H

#include <terrane/base.h>

// The oldest steps are forgotten beyond either of these.
enum { HISTORY_STEP_LIMIT = 1000, HISTORY_BYTE_LIMIT = 128 << 20 };

struct document;

// Reads the file. With a NULL path, or one where nothing is yet, it starts from `first_text`.
struct document *document_open(const char *path, const char *first_text, trn_error *error);
// Accepts NULL.
void document_close(struct document *document);

// UTF-8 with the file's own line ends. Valid until the next change.
const char *document_text(const struct document *document);
// NULL until a copy has been saved.
const char *document_path(const struct document *document);
// Grows whenever the text or the path changes.
uint64_t document_revision(const struct document *document);
// Whether closing it would lose work.
bool document_is_modified(const struct document *document);

// Changes join into one step of the history, such as a whole drag, until the step is ended.
bool document_change(struct document *document, const char *text, trn_error *error);
void document_end_step(struct document *document);

bool document_can_undo(const struct document *document);
bool document_can_redo(const struct document *document);
void document_undo(struct document *document);
void document_redo(struct document *document);

// Call this a few times a second. Once a changed file has stayed the same for two calls, it is
// loaded as a step of the history, and this returns true. Over unsaved work it is a conflict
// instead, until the document is reloaded or saved.
bool document_watch(struct document *document);
bool document_has_conflict(const struct document *document);
// Only for a document that has a path.
bool document_reload(struct document *document, trn_error *error);

// Writes the whole file or nothing, in the encoding that it had. Without `overwrite` it fails with
// TRN_BUSY rather than replace text that this document has not seen.
bool document_save(struct document *document, const char *path, bool overwrite, trn_error *error);

// Differs after a file has been written, replaced or removed. 0 where there is none.
uint64_t file_stamp(const char *path);

#endif
