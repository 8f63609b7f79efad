// As one test file, these share a browser and load the engine once. Choose among them with `-t`.
import "./ask.ts";
import "./thread.ts";
import "./files.ts";
import "./photos.ts";
import "./see.ts";
import "./edit.ts";
import "./edit-safety.ts";
import "./suggest.ts";
