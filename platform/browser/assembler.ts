export { default as compile } from "watr/compile";
