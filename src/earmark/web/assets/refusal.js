// Why a page cannot be shown and, if that is the cause, asking for the token.
import { embeddedData, find } from "../../page/assets/dom.js";
import { showTheme } from "../../page/assets/theme.js";
import { fetchOrThrow, forPage, tell } from "./api.js";

const CAUSES = { 401: "This server needs its token", 403: "This address is refused", 404: "There is nothing here" };
const { status, message } = embeddedData();
const needsToken = status === 401;

find("#cause").textContent = CAUSES[status] ?? "This cannot be shown";
find("#detail").textContent = needsToken
  ? "Whoever runs it can give you that. This browser keeps it until it is closed."
  : forPage(message);
find("#sign-in").hidden = !needsToken;
find("#sign-in").onsubmit = async (event) => {
  event.preventDefault();
  try {
    await fetchOrThrow(`/?${new URLSearchParams({ token: event.target.elements.token.value.trim() })}`);
    if (location.search.includes("token=")) location.replace("/");
    else location.reload();
  } catch (error) {
    tell("#trouble", error.status === 401 ? "That is not this server's token." : error.message);
  }
};
if (needsToken) find("[name=token]").focus();
showTheme();
