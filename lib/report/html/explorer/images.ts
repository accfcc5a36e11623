import { dirname, resolve } from "node:path";
import { imageUrl } from "../../../suite/images.ts";
import { InputError } from "../../../util/errors.ts";
import { exists } from "../../../util/files.ts";
import type { ListedCase } from "./listed_case.ts";

/** The most characters of images in one list. Later images are named, not shown. */
const MOST_EMBEDDED = 50_000_000;

/** The cases with their image files as `data:` URLs. A path is from the project's root: `folder` or one above it. */
export function withEmbeddedImages(cases: readonly ListedCase[], folder: string): ListedCase[] {
  let embedded = 0;
  const embed = (image: string) => {
    const url = embedded < MOST_EMBEDDED ? dataUrl(image, resolve(folder)) : image;
    embedded += url.length;
    return url;
  };
  return cases.map((one) => ({ ...one, detail: { ...one.detail, images: one.detail.images?.map(embed) } }));
}

/** A URL stays as it is, and so does the name of a file that is gone or is no image. */
function dataUrl(image: string, folder: string): string {
  if (/^(https?|data):/i.test(image)) return image;
  const file = resolve(folder, image);
  if (!exists(file)) return dirname(folder) === folder ? image : dataUrl(image, dirname(folder));
  try {
    return imageUrl(file);
  } catch (error) {
    if (error instanceof InputError) return image;
    throw error;
  }
}
