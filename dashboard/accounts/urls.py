from django.urls import path

from dashboard.accounts.api import tokens, users

urlpatterns = [
    path("users/", users.UserList.as_view()),
    path("users/<int:id>/", users.UserDetail.as_view()),
    path("tokens/", tokens.TokenList.as_view()),
    path("tokens/<int:id>/", tokens.TokenDetail.as_view()),
]
