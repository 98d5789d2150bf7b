// The page that --report writes.
import { loadReport } from "./data.js";
import { announcer } from "./dom.js";
import { followLinks } from "./links.js";
import { layOutReport, navigation, prepareForPrinting } from "./report.js";

const { title, sections } = layOutReport(loadReport());
document.body.prepend(navigation(sections));
document.querySelector("main")?.append(title, ...sections, announcer);
followLinks();
prepareForPrinting();
